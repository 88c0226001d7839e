#pragma once

// Returns a worker to the state of its checkpoint without a fork, by copying back the pages that a run has written.

#include <sys/types.h>

#include <csetjmp>

#include "host/native/mappings.hpp"

namespace loopsim::native {

/// Maps the memory that this file needs. No restore touches it. Returns false if it cannot.
bool initialize_snapshots();

/// Where a restored worker goes on. The checkpoint must stay inside the function that has set it.
std::jmp_buf& get_resume_point();

/// Call before each fork. V8 marks its pages so that a child would not get them, and a child shares, and so hides, the
/// pages that a worker has written. Returns false if the process cannot be copied.
bool prepare_for_fork();

/// Makes a new child of `checkpoint` a worker. `stack_pointer` is below the frame of the resume point. Returns whether
/// it can be restored.
bool begin_tracking(pid_t checkpoint, Address stack_pointer);
/// The descriptor that a worker holds, and that its children should close, or -1.
int get_tracking_descriptor();

/// Jumps to the resume point, or exits with code 0 if the run has made a change that cannot be undone.
[[noreturn]] void restore_snapshot();

// interposers.cpp reports what `node` does to its address space.
void record_new_mapping(Range range);
/// Of protection, content or position.
void record_mapping_change(Range range);
/// Whether the snapshot has some of `range`. That must then stay mapped.
bool overlaps_snapshot(Range range);
/// Whether the snapshot has all of `range` as anonymous memory that is writable and allows `protection`. A change to
/// such memory is imitated with writes, since those can be undone.
bool is_writable_in_snapshot(Range range, int protection);
void record_thread();

/// Whether this library was preloaded, so that those reports arrive.
bool is_interposing();

}  // namespace loopsim::native
