// A fault reaches a signal handler with its address, and the program goes on.
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096 };

static sigjmp_buf escape;
static char *page;
static void *volatile bad_address;
static char other_stack[16 * PAGE];
static volatile int was_on_other_stack;

static void leave(int number, siginfo_t *info, void *context) {
    const char *here = __builtin_frame_address(0);
    (void)context;
    bad_address = info->si_addr;
    was_on_other_stack = here > other_stack && here < other_stack + sizeof other_stack;
    siglongjmp(escape, number);
}

// The store runs again when this returns.
static void allow_writing(int number, siginfo_t *info, void *context) {
    (void)number;
    bad_address = context ? info->si_addr : NULL;
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
}

static void handle_with(void (*handler)(int, siginfo_t *, void *), int flags) {
    const struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
    sigaction(SIGSEGV, &action, NULL);
}

int main(void) {
    page = mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    volatile char *cell = page + 40;
    sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL);
    handle_with(leave, SA_ONSTACK);
    if (sigsetjmp(escape, 1) == 0) {
        *cell = 1;
    }
    printf("left: %d %d %d\n", (int)((char *)bad_address - page), *cell, was_on_other_stack);
    handle_with(allow_writing, 0);
    cell[2] = 7;
    printf("resumed: %d %d\n", (int)((char *)bad_address - page), cell[2]);
    return 0;
}
