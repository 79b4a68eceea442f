// The program's files, for both families of system calls. Every path passes through files_resolve,
// which enforces the rule for files. Results are as in Linux: a failure is minus the host's errno.
#pragma once

#include "sim/os/process.h"

enum { CURRENT_FOLDER = -100 }; // as a descriptor: Linux's AT_FDCWD

typedef struct {
    int32_t folder;   // the descriptor that a relative path starts from
    uint32_t address; // of the path, in the program's memory
    LastLink last_link;
    bool quiet; // give no note if it is refused
} GuestPath;

// Gives the host's path for one that the program may use.
int32_t files_resolve(Machine *machine, GuestPath path, char resolved[PATH_MAX]);

// `flags` are the host's.
int32_t files_open(Machine *machine, GuestPath path, int flags, uint32_t mode);
int32_t files_close(Process *process, uint32_t number);

// Null unless it is open.
Descriptor *files_find(Process *process, uint32_t number);

// The host's descriptor: -1 unless it is open, which the host then reports as EBADF.
int files_host(Machine *machine, uint32_t number);

// The same for calls that would change a file: the console's may belong to a grader.
int files_own_host(Machine *machine, uint32_t number);

// Enters a host descriptor under the lowest free number, or closes it if there is none.
int32_t files_adopt(Process *process, int host);

// Copies a descriptor to the lowest free number from `lowest` on.
int32_t files_duplicate(Process *process, uint32_t number, uint32_t lowest);

// With an `offset` of AT_POSITION these use the file's own. Either may stop the machine.
enum { AT_POSITION = -1 };
int32_t files_read(Machine *machine, uint32_t number, Range buffer, int64_t offset);
int32_t files_write(Machine *machine, uint32_t number, Range buffer, int64_t offset);

void files_open_console(Process *process);
void files_close_all(Process *process);
