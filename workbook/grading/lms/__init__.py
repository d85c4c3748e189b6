"""What Canvas, Moodle and Gradescope write and take: a file for each."""
