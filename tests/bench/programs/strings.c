// Bytes and strings: a checksum, a search, word counts and an edit distance.
#include "bench.h"

enum { SIZE = 1 << 16, WORD = 300 };

static char text[SIZE + 1];
static uint32_t crc_table[256], buckets[1024];

static uint32_t crc(const char *at) {
    uint32_t sum = ~0U;
    while (*at) {
        sum = crc_table[(sum ^ *at++) & 0xff] ^ sum >> 8;
    }
    return ~sum;
}

static uint32_t occurrences(const char *needle) {
    uint32_t count = 0;
    for (const char *at = text; *at; at++) {
        int i = 0;
        while (needle[i] && at[i] == needle[i]) {
            i++;
        }
        count += !needle[i];
    }
    return count;
}

static void count_words(void) {
    uint32_t hash = 5381;
    for (const char *at = text; *at; at++) {
        if (*at == ' ') {
            buckets[hash % 1024]++;
            hash = 5381;
        } else {
            hash = hash * 33 + *at;
        }
    }
}

static uint32_t edit_distance(const char *a, const char *b) {
    uint16_t row[WORD + 1];
    for (int j = 0; j <= WORD; j++) {
        row[j] = j;
    }
    for (int i = 1; i <= WORD; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= WORD; j++) {
            const int gap = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            const int change = diagonal + (a[i] != b[j]);
            diagonal = row[j];
            row[j] = gap < change ? gap : change;
        }
    }
    return row[WORD];
}

int main(void) {
    for (uint32_t i = 0; i < 256 * 8; i++) {
        const uint32_t entry = i % 8 ? crc_table[i / 8] : i / 8;
        crc_table[i / 8] = entry >> 1 ^ (entry & 1 ? 0xedb88320 : 0);
    }
    for (int i = 0; i < SIZE; i++) {
        text[i] = "etaoin s"[next_random() % 8];
    }
    for (int round = 0; round < 150 * SCALE; round++) {
        count_words();
        put_number(crc(text + round) + occurrences("tea") + buckets[round % 1024] +
                   edit_distance(text, text + round));
    }
    return 0;
}
