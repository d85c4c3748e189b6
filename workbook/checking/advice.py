"""What Python's errors usually mean in an exercise."""

import re

from .calling import TOO_SLOW, Outcome

# The first pattern that matches "Kind: message" is used. Its groups fill the advice.
ADVICE = {
    f"^{TOO_SLOW}": "It did not finish. Look for a loop that cannot end, or one that repeats the same work.",
    "^NotImplementedError": "It reaches `raise NotImplementedError`. Does every path return first?",
    r"^NameError: name '(\w+)'": "It uses `{}`, which is not defined. Check the spelling, or import it.",
    r"^UnboundLocalError.*'(\w+)'": "It reads `{}` before giving it a value. Does every path set it first?",
    r"takes .* positional arguments? but|missing \d+ required positional": (
        "A function gets the wrong number of arguments. Does each `def` take all that the exercise says?"
    ),
    "truth value of .* is ambiguous": (
        "`if`, `and`, `or`, `not`, `max` and `min` take single values, and one of them got a whole array. "
        "To work on each element, use `&`, `|`, `~`, `np.where` or `np.maximum`."
    ),
    r"only .* arrays can be converted to Python scalars|cannot convert the series to": (
        "A function for one number got a whole array. `math` takes single numbers, and NumPy takes arrays."
    ),
    "math domain error|expected a (positive|nonnegative) input": (
        "`math` refuses the logarithm of 0, and the root or logarithm of a negative number."
    ),
    "^OverflowError": "A number grows too large to store. Can you rearrange the formula to keep it small?",
    "^ZeroDivisionError": "It divides by 0. Which count or total can be 0 there?",
    r"(max|min)\(\) .*empty|zero-size array|empty sequence|at least one|non-empty": (
        "It takes the largest, smallest or mean of nothing. What is asked for when there is nothing to take?"
    ),
    "[Bb]oolean index (did not match|has wrong)|could not (be )?broadcast|mismatch in its core": (
        "It combines two arrays whose shapes do not fit. Is one a value short, or on its side?"
    ),
    "indices must be (of )?integer|only integers, slices|cannot be interpreted as an integer": (
        "It uses a float as an index or a count. Note that `/` and `np.zeros` both give floats."
    ),
    "too many indices|invalid index to scalar|not subscriptable|not iterable|has no len|^AxisError": (
        "It treats a value as if it had more dimensions than it has. Print that value's shape."
    ),
    "^IndexError": "It reads past the end of a sequence. Check your loop's ends, and which axis you index.",
    "^KeyError": "It looks up a key or label that is not there. Is it missing, or is it a position?",
    r"unhashable type: '([\w.]+)'": "A `{}` cannot be a dictionary's key or a set's member. A tuple can.",
    "'NoneType' object|and 'NoneType'|'NoneType' and": (
        "It uses a value that is None. Methods such as `sort` and `append` work in place, and return None."
    ),
    r"'([\w.]+)' object has no attribute '(\w+)'": "A `{}` has no `{}`. Check what kind of object that is.",
    r"unsupported operand type.*'list'|can't multiply sequence|can only concatenate": (
        "It does arithmetic on a list or tuple, or joins two different kinds. Arithmetic needs an array."
    ),
    r"bitwise_xor|for \^": "In Python, `^` is not a power. Write `**`.",
    "Cannot cast ufunc": "It puts fractions into an array of integers. Make that array hold floats.",
    "boolean (subtract|negative)": "NumPy does not subtract or negate Booleans. Make them integers first.",
    "values to unpack": "It unpacks a different number of values than there are. Print what it unpacks.",
    "[Pp]robabilities (do not sum|are not non-neg|contain NaN)": "Its probabilities are not a distribution.",
    "^RecursionError": "It calls itself without end.",
}


def advice(outcome: Outcome) -> str:
    """A sentence or two about an error, or nothing if it is of no known kind."""
    text = f"{outcome['error']}: {outcome.get('message', '')}"[:700]
    for pattern, words in ADVICE.items():
        if found := re.search(pattern, text):
            return words.format(*found.groups())
    return ""
