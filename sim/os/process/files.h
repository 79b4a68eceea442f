// The program's open files, for both families of system calls. Results are as in Linux: a failure
// is minus an errno.
#pragma once

#include "sim/os/process/paths.h"

// `flags` are the OPEN_ ones.
int32_t files_open(Machine *machine, GuestPath path, uint32_t flags, uint32_t mode);
int32_t files_close(Process *process, uint32_t number);

// Null unless it is open.
Descriptor *files_find(Process *process, uint32_t number);
// The host's descriptor: -1 unless it is open, which the host then reports as EBADF.
int32_t files_host(Machine *machine, uint32_t number);
// The same for calls that would change a file: the console's may belong to a grader.
int32_t files_own_host(Machine *machine, uint32_t number);

// Enters a host descriptor under the lowest free number, or closes it if there is none.
int32_t files_adopt(Process *process, int32_t host);
// Copies a descriptor to the lowest free number from `lowest` on.
int32_t files_duplicate(Process *process, uint32_t number, uint32_t lowest);

// With an `offset` of AT_POSITION these use the file's own. Any of them may stop the machine.
int32_t files_read(Machine *machine, uint32_t number, Range buffer, int64_t offset);
int32_t files_write(Machine *machine, uint32_t number, Range buffer, int64_t offset);
int32_t files_resize(Machine *machine, int32_t host, int64_t size);

// Counts a new file or folder toward --max-output. Returns false if that stopped the machine.
bool files_claim_name(Machine *machine);

void files_open_console(Process *process);
void files_close_all(Process *process);
