"""The lesson that needs the cross compiler prints what it says it does."""

from tests.support.lesson import LessonTest


class Lessons(LessonTest):
    def test_from_c(self):
        self.follow("6-from-c.md")
