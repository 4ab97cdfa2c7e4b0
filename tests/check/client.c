/* A student's client in C, which sends a line and then shows a reply. Each -D plants a fault. */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Returns 0 once the server has closed. */
static int show_reply(int fd) {
    char data[1024];
#ifdef ONE_READ
    int count = recv(fd, data, sizeof data - 1, 0);
    data[count > 0 ? count : 0] = 0;
    printf("Server> %.*s\n", (int)strcspn(data, "\n"), data);
    return count > 0;
#else
    printf("Server> ");
    while (recv(fd, data, 1, 0) == 1)
        if (putchar(*data) == '\n') return 1;
    return 0;
#endif
}

int main(int argc, char **argv) {
    char line[513];
    if (argc != 3) return 1;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(argv[2]))};
    address.sin_addr.s_addr = inet_addr(argv[1]);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(fd, (struct sockaddr *)&address, sizeof address)) return perror("connect"), 1;
#ifdef GREETED
    show_reply(fd);
#endif
    for (;;) {
        printf("Client> ");
#ifdef NO_END_OF_INPUT
        if (!fgets(line, sizeof line, stdin)) continue;
#else
        if (!fgets(line, sizeof line, stdin)) break;
#endif
#ifdef OWN_DICTIONARY
        if (strstr(line, "xate")) continue;
#endif
#ifdef NO_FINAL_SCORE
        if (!strncasecmp(line, "QUIT", 4)) break;
#endif
#ifdef NO_NEWLINE
        line[strcspn(line, "\n")] = 0;
#endif
        send(fd, line, strlen(line), 0);
#ifdef NO_CLOSE
        show_reply(fd);
#else
        if (!show_reply(fd)) break;
#endif
        if (!strncasecmp(line, "QUIT", 4)) break;
    }
    return 0;
}
