"""A recording made by apitrace itself, against its own listing of the calls."""

import re
import shutil
import subprocess

import numpy as np
import pytest

from dcinspect.core.opening import read_trace
from dcinspect.core.trace import op

NEEDED = ("apitrace", "glxgears", "xvfb-run", "timeout")


@pytest.mark.skipif(not all(map(shutil.which, NEEDED)), reason=f"needs {', '.join(NEEDED)}")
def test_each_frame_of_glxgears_has_the_vertices_that_apitrace_lists(tmp_path):
    path = tmp_path / "glxgears.trace"
    record = ["xvfb-run", "-a", "timeout", "2", "apitrace", "trace", "-o", path, "glxgears"]
    subprocess.run(record, capture_output=True, timeout=60)
    listing = subprocess.run(["apitrace", "dump", "--color=never", path], capture_output=True, text=True).stdout
    if listing.count("glXSwapBuffers(") < 2:
        pytest.skip("apitrace could not record glxgears here")
    listed = np.array(re.findall(r"glVertex3f\(x = (\S+), y = (\S+), z = (\S+)\)", listing), float)

    trace = read_trace(path)
    assert trace.frame_count - trace.info.unfinished == listing.count("glXSwapBuffers(")
    calls = trace.frame_calls(1)
    np.testing.assert_allclose(calls.select(calls.ops == op.glVertex3f).args.view("f4"), listed.ravel(), rtol=1e-5)
    assert any("GL_QUAD_STRIP" in note for note in trace.info.notes)
