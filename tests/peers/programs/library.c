// stdio, files, malloc, qsort and strings. It prints the same on any machine.
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    char *word;
    int count;
} Entry;

static int by_count(const void *left, const void *right) {
    const Entry *a = left;
    const Entry *b = right;
    return a->count != b->count ? b->count - a->count : strcmp(a->word, b->word);
}

static void count_words(void) {
    Entry *entries = NULL;
    size_t count = 0;
    char word[32];
    while (scanf("%31s", word) == 1) {
        word[0] = (char)tolower(word[0]);
        size_t i = 0;
        while (i < count && strcmp(entries[i].word, word) != 0) {
            i++;
        }
        if (i == count) {
            entries = realloc(entries, ++count * sizeof *entries);
            entries[i] = (Entry){strdup(word), 0};
        }
        entries[i].count++;
    }
    qsort(entries, count, sizeof *entries, by_count);
    for (size_t i = 0; i < count; i++) {
        printf("%-8s|%3d\n", entries[i].word, entries[i].count);
        free(entries[i].word);
    }
    free(entries);
}

static void use_a_file(void) {
    FILE *file = fopen("scratch.txt", "w+");
    for (int i = 0; i < 3000; i++) {
        fprintf(file, "%05d\n", i * 7);
    }
    fseek(file, 6 * 1234, SEEK_SET);
    char line[16];
    printf("%s", fgets(line, sizeof line, file));
    fseek(file, 0, SEEK_END);
    printf("%ld bytes\n", ftell(file));
    fclose(file);
    printf("%d", rename("scratch.txt", "moved.txt"));
    printf(" %d", remove("moved.txt"));
    printf(" %s\n", fopen("moved.txt", "r") ? "still there" : strerror(errno));
}

static void use_much_memory(void) {
    const size_t size = 3 << 20; // enough for malloc to ask for a mapping of its own
    unsigned char *block = calloc(size, 1);
    memset(block + 1, 5, size / 2);
    block = realloc(block, 2 * size);
    memmove(block + 3, block, size);
    unsigned sum = 0;
    for (size_t i = 0; i < size; i += 1001) {
        sum = sum * 3 + block[i];
    }
    printf("%#x\n", sum);
    free(block);
}

int main(int argc, char **argv) {
    printf("%d arguments, the last %s\n", argc, argv[argc - 1]);
    count_words();
    use_a_file();
    use_much_memory();
    char date[32];
    strftime(date, sizeof date, "%F %T %a", gmtime(&(time_t){1000000000}));
    printf("%s %d\n", date, time(NULL) > 1000000000);
    return 3;
}
