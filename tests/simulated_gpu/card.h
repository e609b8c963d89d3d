/* The state of the simulated cards, which all processes that use them share. */
#include <stddef.h>
#include <sys/types.h>

#define CARD_NAME "Simulated GPU"
#define MAX_CARDS 8
#define MAX_USERS 64

/* A process that has a context on a card, and the bytes that it has allocated there. */
typedef struct {
    pid_t pid;
    size_t bytes;
} User;

/* A setting's value now. settings.py lists the settings, and writes them. */
long long setting(const char *name, long long fallback);

int card_count(void);
size_t card_memory(void);

/* Fill `users` with the other processes on a card, and return their number. */
int other_users(int card, User users[MAX_USERS]);

/* Tell other processes that this one uses a card, and how many bytes it has there. */
void publish_use(int card, size_t bytes);
int is_user(int card);

/* Add this process's id to the file of those that have called CUDA. */
void record_caller(void);
