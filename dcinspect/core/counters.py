"""Every counter of a frame, with what it counts."""

GLDC_COUNTERS = {
    "draw_arrays_calls": "glDrawArrays calls, with one for each glEnd and each batch",
    "draw_elements_calls": "glDrawElements calls",
    "submit_vertices_calls": "GLdc submissions, empty ones too",
    "fast_path_hits": "Submissions on a fast path",
    "fast_path_misses": "Submissions on the generic path",
    "headers_emitted": "Polygon headers built",
    "state_dirty_events": "Texture calls that marked the state dirty",
    "vertices_transformed": "Vertices submitted",
    "texture_binds": "glBindTexture calls",
    "immediate_begin_calls": "glBegin calls",
    "immediate_end_calls": "glEnd calls",
    "immediate_vertices": "glVertex calls",
    "clip_triangles_tested": "Triangles tested against the near plane",
    "clip_all_visible": "Triangles wholly in front of the near plane",
    "clip_none_visible": "Triangles wholly behind the near plane",
    "clip_partial": "Triangles cut by the near plane",
    "clip_edges_generated": "Vertices made by near clipping",
    "scene_list_submits": "Lists sent to the tile accelerator",
    "scene_vertices_in": "Records in those lists, headers too",
    "scene_headers_seen": "Headers and clip records sent",
    "strip_count": "DCMesh strips drawn",
    "strip_vertices_total": "Vertices in those strips",
    "patchE_hits": "DCMesh draws routed to the opaque list",
    "patchE_fallbacks": "DCMesh draws that opaque routing left alone",
}
BATCHER_COUNTERS = {
    "flushes": "Batches that rlgl submitted",
    "flush_texture": "Batches ended by a change of texture",
    "flush_mode": "Batches ended by a change between quads and triangles",
    "flush_matrix": "Batches ended by a matrix call",
    "flush_state": "Batches ended by a state call or an array draw",
    "flush_capacity": "Batches ended because they were full",
    "flush_explicit": "Batches ended by rlDrawRenderBatchActive or a clear",
    "batched_vertices": "Vertices that went through the batcher",
    "cancelled_unbinds": "Texture unbinds saved by deferring them",
}
MODEL_COUNTERS = {
    "calls": "Calls in the frame",
    "triangles": "Triangles sent to the tile accelerator, after near clipping",
    "gl_errors": "GL errors raised",
    "crashes": "Places where the real code would stop or corrupt memory",
    "passes": "Scenes: the screen, and each render to a texture",
    "parameter_bytes": "Vertex buffer bytes that the largest scene needs",
    "overflow_blocks": "Extra tile bin blocks that the largest scene needs",
    "texture_bytes": "Texture memory in use at the end of the frame",
    "leaked_bytes": "Main memory lost to repeated UploadMesh calls",
}
"""What a console does not count."""
COUNTERS = GLDC_COUNTERS | BATCHER_COUNTERS | MODEL_COUNTERS
ESTIMATES = {"sh4_ms": "Estimated SH4 time in rlgl and GLdc", "pvr_ms": "Estimated PowerVR2 time"}
"""Not counters, but a budget can be set on them too."""
