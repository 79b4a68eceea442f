// Pointer chasing: a search tree, and a list threaded through it in random order.
#include "bench.h"

enum { COUNT = 20000 };

typedef struct Node {
    struct Node *left, *right, *next;
    uint32_t key;
} Node;

static Node nodes[COUNT];
static Node *root;

static Node **find(uint32_t key) {
    Node **link = &root;
    while (*link && (*link)->key != key) {
        link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    }
    return link;
}

static Node *thread(Node *node, Node *rest) {
    if (!node) {
        return rest;
    }
    node->next = thread(node->right, rest);
    return thread(node->left, node);
}

int main(void) {
    for (Node *node = nodes; node < nodes + COUNT; node++) {
        node->key = next_random();
        *find(node->key) = node;
    }
    uint32_t sum = 0;
    for (int round = 0; round < 60 * SCALE; round++) {
        for (const Node *node = thread(root, 0); node; node = node->next) {
            sum += *find(node->key + (round & 1)) ? node->key : 1;
        }
    }
    put_number(sum);
    return 0;
}
