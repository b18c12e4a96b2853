# include() this, call dctrace_record(<target>), and configure with -DDCTRACE=ON. Options go in DCTRACE_OPTIONS.
option(DCTRACE "Record graphics calls for dcinspect" OFF)
set(DCTRACE_OPTIONS "" CACHE STRING "The recorder's definitions, such as DCTRACE_FRAMES=100:110;DCTRACE_SERIAL")
set(DCTRACE_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE INTERNAL "")
enable_language(C)

function(dctrace_record target)
  target_include_directories(${target} PRIVATE "${DCTRACE_DIR}")
  if(DCTRACE)
    target_sources(${target} PRIVATE "${DCTRACE_DIR}/dctrace.c")
    target_compile_definitions(${target} PRIVATE ${DCTRACE_OPTIONS})
    # A tail call would hide the line that made it, and link-time optimisation can bypass the wrappers.
    target_compile_options(${target} PRIVATE -g -fno-optimize-sibling-calls -fno-lto)
    target_link_options(${target} PRIVATE -fno-lto "-Wl,@${DCTRACE_DIR}/dctrace.ldflags")
  else()
    target_compile_definitions(${target} PRIVATE DCTRACE_DISABLE)
  endif()
endfunction()
