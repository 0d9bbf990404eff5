// The child of `vfork` goes on to another block in the parent's frame, while the parent is still in the first.
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) static void spell(char *room, const char *text) { snprintf(room, 100, "%s", text); }

int main(void) {
    {
        char name[100];
        spell(name, "parent");
        if (vfork() != 0) {
            wait(0);
            puts(name); // out: parent
            return 0;
        }
    }
    {
        char path[100];
        spell(path, "");
        execl(path, path, (char *)0);
        _exit(0);
    }
}
