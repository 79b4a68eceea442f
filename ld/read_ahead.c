#include "ld/read_ahead.h"

#include "common/file.h"

#include <pthread.h>
#include <semaphore.h>

// Files are handed over in batches, because waking a thread costs as much as reading one.
enum { WORTH_A_THREAD = 64, BATCH = 16 };

struct ReadAhead {
    const LinkOptions *options;
    Arena *arena; // the thread's own
    Bytes *contents;
    bool is_running;
    pthread_t thread;
    sem_t batches;
};

static void read_one(ReadAhead *reader, uint32_t index) {
    const LinkInput *input = &reader->options->inputs.items[index];
    jmp_buf exhausted;
    reader->arena->when_exhausted = &exhausted;
    Bytes contents = {0};
    if (setjmp(exhausted) == 0) {
        if (!input->searched && !input->contents.data &&
            file_read(reader->arena, input->name, &contents)) {
            reader->contents[index] = contents;
        }
    }
    reader->arena->when_exhausted = NULL;
}

static void *read_all(void *context) {
    ReadAhead *reader = context;
    const uint32_t count = reader->options->inputs.count;
    for (uint32_t i = 0; i < count; i++) {
        read_one(reader, i);
        if (i % BATCH == BATCH - 1 || i == count - 1) {
            sem_post(&reader->batches);
        }
    }
    return NULL;
}

ReadAhead *read_ahead_start(Arena *arena, const LinkOptions *options) {
    ReadAhead *reader = arena_new(arena, ReadAhead);
    reader->options = options;
    reader->contents = arena_array(arena, Bytes, options->inputs.count);
    if (options->inputs.count >= WORTH_A_THREAD) {
        reader->arena = arena_child(arena);
        sem_init(&reader->batches, 0, 0);
        reader->is_running = pthread_create(&reader->thread, NULL, read_all, reader) == 0;
    }
    return reader;
}

Bytes read_ahead_take(ReadAhead *reader, uint32_t index) {
    if (reader->is_running && index % BATCH == 0) {
        while (sem_wait(&reader->batches) != 0) {
            // a signal interrupted it
        }
    }
    if (reader->is_running && index == reader->options->inputs.count - 1) {
        pthread_join(reader->thread, NULL);
    }
    const LinkInput *input = &reader->options->inputs.items[index];
    return input->contents.data ? input->contents : reader->contents[index];
}
