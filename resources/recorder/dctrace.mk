# Include this at the end of a Makefile's variables, add $(DCTRACE_OBJS) to the game's objects and $(DCTRACE_LDFLAGS)
# to its link line, and record with `make clean; make DCTRACE=1`. Options go in DCTRACE_OPTIONS.
DCTRACE_DIR := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))

ifeq ($(DCTRACE),1)
# A tail call would hide the line that made it, and link-time optimisation can bypass the wrappers.
CPPFLAGS += -I$(DCTRACE_DIR) -g -fno-optimize-sibling-calls -fno-lto $(DCTRACE_OPTIONS)
DCTRACE_OBJS := $(DCTRACE_DIR)/dctrace.o
DCTRACE_LDFLAGS := -fno-lto -Wl,@$(DCTRACE_DIR)/dctrace.ldflags
else
CPPFLAGS += -I$(DCTRACE_DIR) -DDCTRACE_DISABLE
endif
