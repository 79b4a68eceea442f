#include "common/host/process.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

void host_begin_process(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    // The stand-ins are open the wrong way round, so using them still fails.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

char **host_environment(void) {
    return environ;
}
