from hypothesis import given
from hypothesis import strategies as st

from dashboard.management.columns import aligned


def test_columns_align_with_wide_characters_and_cells_of_several_lines():
    assert list(aligned(["Id", "Text", "By"], [(1, "你好", "a\nb"), (200, "", "c")], 80)) == [
        "Id    Text   By",
        "───────────────",
        "1     你好   a",
        "             b",
        "200          c",
    ]


def test_text_cannot_steer_the_terminal():
    assert list(aligned(["Text"], [["a\x1b[2Jb\x9b1m\x07"]], 80))[-1] == "a [2Jb 1m"


@given(st.lists(st.text("ab -", max_size=300), min_size=1, max_size=5), st.integers(30, 200))
def test_long_text_wraps_to_the_width_and_loses_nothing(texts, width):
    _, _, *lines = aligned(["N", "Text"], [("x", text) for text in texts], width)
    assert max(map(len, lines)) <= width
    assert "".join(lines).replace(" ", "") == "".join(f"x{text}" for text in texts).replace(" ", "")
