/* A student's server in C, on poll(), with its own wording. Each -D plants a fault. */
#include <arpa/inet.h>
#include <ctype.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define CLIENTS 32
#define LINE 513

struct client {
    char buffer[LINE], substring[4], *used;
    int length, skipping, score, listed;
};

static char **words;
static int word_count;
static struct client clients[CLIENTS];
static struct pollfd sockets[CLIENTS];

static void lower(char *text) {
    for (; *text; text++) *text = tolower((unsigned char)*text);
}

static int is_letters(const char *text) {
    for (; *text; text++)
        if (!isalpha((unsigned char)*text)) return 0;
    return 1;
}

static void set(struct client *c, int fd, const char *substring) {
    if (strlen(substring) != 3 || !is_letters(substring)) {
        dprintf(fd, "That is not 3 letters.\n");
        return;
    }
#ifdef OVERFLOW
    int found = 0;
    for (int n = 0; n < word_count; n++)
        if (strstr(words[n], substring) && ++found > 1000) {
            printf("\033[2Jgathering %s\n", substring);
            raise(SIGSEGV); /* As writing past an array of 1,000 would, but for certain. */
        }
#endif
    strcpy(c->substring, substring);
    c->listed = 0;
    dprintf(fd, "Go!\n");
}

static void submit(struct client *c, int fd, const char *word) {
    int n = 0;
    if (!c->substring[0] || c->listed || !*word || !is_letters(word)) {
        dprintf(fd, "You cannot submit that now.\n");
        return;
    }
    while (n < word_count && strcmp(words[n], word)) n++;
    if (n == word_count || !strstr(word, c->substring)) {
        c->score--;
        dprintf(fd, "Wrong.\n");
    } else if (c->used[n]) {
        dprintf(fd, "You had that one.\n");
    } else {
        c->used[n] = 1;
        c->score++;
        dprintf(fd, "Correct!\n");
    }
    dprintf(fd, "You have %d points.\n", c->score);
}

static void list(struct client *c, int fd) {
    for (int n = 0; c->substring[0] && n < word_count; n++)
        if (strstr(words[n], c->substring)) dprintf(fd, "%c%s\n", toupper(*words[n]), words[n] + 1);
    c->listed = 1;
    dprintf(fd, "That is all.\n");
}

static void serve(struct client *c, int fd, char *line) {
    lower(line);
    char *verb = strtok(line, " \r"), *argument = strtok(NULL, " \r");
    if (!verb) dprintf(fd, "Say something.\n");
    else if (!strcmp(verb, "set")) set(c, fd, argument ? argument : "");
    else if (!strcmp(verb, "submit")) submit(c, fd, argument ? argument : "");
    else if (!strcmp(verb, "list")) list(c, fd);
    else if (!strcmp(verb, "quit")) dprintf(fd, "Goodbye. You end on %d points.\n", c->score);
    else dprintf(fd, "What?\n");
}

static void receive(int n) {
    struct client *c = &clients[n];
    char data[1024];
    int fd = sockets[n].fd, count = recv(fd, data, sizeof data - 1, 0);
    if (count <= 0) {
        close(fd);
        free(c->used);
        sockets[n].fd = -1;
        return;
    }
#ifdef ONE_READ
    data[count] = 0;
    data[strcspn(data, "\n")] = 0;
    serve(c, fd, data);
#else
    for (int i = 0; i < count; i++) {
        if (data[i] == '\n') {
            c->buffer[c->length] = 0;
            if (c->skipping) dprintf(fd, "Too long.\n");
            else serve(c, fd, c->buffer);
            c->length = c->skipping = 0;
        } else if (c->length < LINE - 1) c->buffer[c->length++] = data[i];
        else c->skipping = 1;
    }
#endif
}

int main(int argc, char **argv) {
    char word[100];
    FILE *file = argc == 3 ? fopen(argv[2], "r") : NULL;
    if (!file) return fprintf(stderr, "usage: server PORT WORDS\n"), 1;
    words = malloc(500000 * sizeof *words);
    while (word_count < 500000 && fscanf(file, "%99s", word) == 1)
        lower(words[word_count++] = strdup(word));
#ifndef NO_SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(argv[1]))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    for (int n = 0; n < CLIENTS; n++) sockets[n] = (struct pollfd){-1, POLLIN, 0};
    sockets[0].fd = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(sockets[0].fd, (struct sockaddr *)&address, sizeof address)) return perror("bind"), 1;
    listen(sockets[0].fd, 16);
    while (poll(sockets, CLIENTS, -1) > 0) {
        for (int n = 1; n < CLIENTS; n++)
            if (sockets[n].revents) receive(n);
        for (int n = 1; sockets[0].revents && n < CLIENTS; n++)
            if (sockets[n].fd < 0) {
                sockets[n].fd = accept(sockets[0].fd, NULL, NULL);
                clients[n] = (struct client){.used = calloc(word_count, 1)};
                dprintf(sockets[n].fd, "Welcome to the game.\n");
                break;
            }
    }
    return 0;
}
