SCRIPT = """
InitWindow()
for frame in range(3):
    BeginDrawing()
    for turn in range(1000 * frame):
        glRotatef(0, 0, 0, 1)
    rlMultMatrixf(MatrixRotateZ(0.5))
    DrawRectangle(0, 0, 600, 9, RED)
    EndDrawing()
"""


def test_it_shows_a_scripts_drift_and_counts_and_leads_to_the_vertex(user, tmp_path):
    (tmp_path / "spoke.py").write_text(SCRIPT)
    user.open(tmp_path / "spoke.py", trusted=True, frame=1)
    pane = user.pane("SH4ZAM")
    assert "0.0109 pixels" in pane.drift.toPlainText() and "DrawRectangle, spoke.py:8" in pane.drift.toPlainText()
    assert "glRotatef\n1,000\n2,000" in pane.tiers.toPlainText()

    pane.drift.anchorClicked.emit("link:0")
    user.wait()
    assert user.model.shown.primitive.call.helper == "DrawRectangle"

    user.model.set_fix("sh4zam", True)
    user.model.go_to(2)
    user.wait()
    assert "0.0109 pixels" in pane.drift.toPlainText() and "glRotatef\n2,000\n2,000" in pane.tiers.toPlainText()


def test_it_says_what_a_trace_without_raymath_cannot_show(user):
    pane = user.pane("SH4ZAM")
    assert "no lighting" in pane.drift.toPlainText() and pane.tiers.toPlainText().count("not recorded") == 4
