#include "common/host/terminal.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

// There is one terminal, and a signal handler must be able to find it.
static struct {
    uint32_t mode;
    bool is_changed;
    struct termios users_setting;
    void (*before_suspending)(void);
} terminal; // NOLINT(*-avoid-non-const-global-variables)

bool host_is_terminal(int32_t descriptor) {
    return isatty(descriptor);
}

TerminalSize host_terminal_size(int32_t descriptor) {
    struct winsize size = {0};
    const bool is_known = ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col && size.ws_row;
    return is_known ? (TerminalSize){size.ws_col, size.ws_row} : (TerminalSize){80, 24};
}

void host_set_typing(uint32_t mode) {
    if (mode == terminal.mode) {
        return;
    }
    terminal.mode = mode;
    if (!terminal.is_changed && tcgetattr(STDIN_FILENO, &terminal.users_setting) != 0) {
        return;
    }
    struct termios setting = terminal.users_setting;
    if (mode & TYPING_KEYS) {
        setting.c_lflag &= ~(tcflag_t)ICANON;
        setting.c_cc[VMIN] = 1;
        setting.c_cc[VTIME] = 0;
    }
    if (mode & TYPING_UNSEEN) {
        setting.c_lflag &= ~(tcflag_t)ECHO;
    }
    if (mode & TYPING_KEEPS_RETURN) {
        setting.c_iflag &= ~(tcflag_t)ICRNL;
    }
    tcsetattr(STDIN_FILENO, TCSANOW, &setting);
    terminal.is_changed = mode != TYPING_LINES;
}

// If a parent such as make stopped first, the shell has already taken the keyboard back.
static void suspend(int number) {
    (void)number;
    const int saved_errno = errno;
    const uint32_t mode = terminal.mode;
    terminal.before_suspending();
    if (tcgetpgrp(STDERR_FILENO) == getpgrp()) {
        host_set_typing(TYPING_LINES);
    }
    raise(SIGSTOP);
    host_set_typing(TYPING_LINES);
    host_set_typing(mode);
    errno = saved_errno;
}

void host_on_suspend(void (*before)(void)) {
    terminal.before_suspending = before;
    const struct sigaction action = {.sa_handler = suspend, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaction(SIGTSTP, &action, NULL);
}
