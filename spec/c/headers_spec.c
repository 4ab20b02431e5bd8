/* The Makefile compiles this with every header under include/, src/core and src/api included first.
 * The check is the compiler's: it fails if two headers give one name to different things. */
int main(void) {
    return 0;
}
