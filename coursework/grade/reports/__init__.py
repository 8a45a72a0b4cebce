"""What the instructor, the students and the LMS get back."""
