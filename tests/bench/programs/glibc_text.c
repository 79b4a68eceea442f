// The C library's formatting, parsing, allocation, sorting and string routines.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 20000 };

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int main(void) {
    static char *lines[COUNT];
    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < COUNT; i++) {
            char line[64];
            snprintf(line, sizeof line, "%d item-%04x %s", rand(), i, i % 3 ? "left" : "right");
            lines[i] = strdup(line);
        }
        qsort(lines, COUNT, sizeof *lines, by_text);
        for (int i = 0; i < COUNT; i++) {
            printf("%ld %zu%s\n", strtol(lines[i], NULL, 10), strlen(lines[i]),
                   strrchr(lines[i], ' '));
            free(lines[i]);
        }
    }
    return 0;
}
