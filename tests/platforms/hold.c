/* Keeps a file open for two seconds as a virus scanner might, so that nothing can be renamed over it. */
#include <windows.h>

int main(int count, char **arguments) {
    if (count != 2) return 2;
    for (int tries = 0; tries < 30000; tries++, Sleep(1)) {
        HANDLE file = CreateFileA(arguments[1], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
        if (file != INVALID_HANDLE_VALUE) {
            Sleep(2000);
            return 0;
        }
    }
    return 1;
}
