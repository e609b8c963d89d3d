/* The cards' state lives in the folder that SIMULATED_GPU names, with one file for each setting.
 *
 * A process publishes its use of a card as a POSIX lock on that card's file: the lock's length is the bytes
 * in use. The kernel drops the lock when the process dies, as a driver would free its memory. */
#include "card.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LOCK_BITS_A_PROCESS 40
#define ALL_LOCKS ((off_t)1 << 62)

static int open_state(const char *name, int flags) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("SIMULATED_GPU"), name);
    return open(path, flags | O_CLOEXEC, 0600);
}

long long setting(const char *name, long long fallback) {
    char text[32] = {0};
    int file = open_state(name, O_RDONLY);
    if (file < 0) return fallback;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    return length > 0 ? strtoll(text, NULL, 0) : fallback;
}

int card_count(void) { return setting("cards", 1); }

size_t card_memory(void) { return setting("memory_mb", 8000) * 1000000; }

/* Kept open, because closing any descriptor of a file drops the process's locks on it. */
static int users_file(int card) {
    static int files[MAX_CARDS];
    if (!files[card]) {
        char name[32];
        snprintf(name, sizeof name, "users.%d", card);
        files[card] = open_state(name, O_RDWR | O_CREAT);
    }
    return files[card];
}

/* F_GETLK gives any one lock in a range, so search on both sides of it. */
static int find_users(int file, off_t start, off_t end, User *users, int count) {
    struct flock lock = {.l_type = F_WRLCK, .l_start = start, .l_len = end - start};
    if (start >= end || count == MAX_USERS || fcntl(file, F_GETLK, &lock) || lock.l_type == F_UNLCK) return count;
    users[count] = (User){lock.l_pid, lock.l_len - 1};
    count = find_users(file, start, lock.l_start, users, count + 1);
    return find_users(file, lock.l_start + lock.l_len, end, users, count);
}

int other_users(int card, User users[MAX_USERS]) {
    return find_users(users_file(card), 0, ALL_LOCKS, users, 0);
}

static int used_cards[MAX_CARDS];

void publish_use(int card, size_t bytes) {
    off_t start = (off_t)getpid() << LOCK_BITS_A_PROCESS, length = bytes + 1;
    struct flock held = {.l_type = F_WRLCK, .l_start = start, .l_len = length};
    struct flock rest = {
        .l_type = F_UNLCK, .l_start = start + length, .l_len = ((off_t)1 << LOCK_BITS_A_PROCESS) - length};
    fcntl(users_file(card), F_SETLK, &held);
    fcntl(users_file(card), F_SETLK, &rest);
    used_cards[card] = 1;
}

int is_user(int card) { return used_cards[card]; }

void record_caller(void) {
    int file = open_state("callers", O_WRONLY | O_CREAT | O_APPEND);
    dprintf(file, "%d\n", getpid());
    close(file);
}
