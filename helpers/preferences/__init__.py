"""Preferences from gaze, likes and life pattern, and recommendations from people like you."""

from .evaluation import Evaluation, evaluate
from .gaze import gaze_concentration
from .gaze_files import read_aois, read_gaze
from .life import LifePatterns, chronotypes, life_patterns
from .pearson import similarity
from .plots import plot_gaze, plot_profiles, plot_similarity
from .profiles import LikeCounts, count_likes, fuse, gaze_preference, social_preference
from .readers import read_categories, read_daily, read_hourly, read_likes, read_ratings
from .recommender import Recommender
from .simulation import Study, simulate_study
from .weights import WeightCurve, choose_weight

# In the order of the work, which the book's reference follows.
__all__ = [
    "read_gaze",
    "read_aois",
    "read_likes",
    "read_categories",
    "read_daily",
    "read_hourly",
    "read_ratings",
    "gaze_concentration",
    "gaze_preference",
    "count_likes",
    "LikeCounts",
    "social_preference",
    "fuse",
    "choose_weight",
    "WeightCurve",
    "life_patterns",
    "LifePatterns",
    "chronotypes",
    "similarity",
    "Recommender",
    "evaluate",
    "Evaluation",
    "plot_gaze",
    "plot_profiles",
    "plot_similarity",
    "simulate_study",
    "Study",
]
