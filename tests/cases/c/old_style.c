// C89 as it was written: implicit int, calls with no declaration, and parameters that arrive promoted.

static count;
double scale();
int narrow(char, float);

main() {
    register i;
    for (i = 0; i < 3; i++) bump(i);
    printf("%d %g %d\n", count, scale(1.5f, (char)4), narrow(300, 2)); // out: 3 6 46
    printf("%d\n", (int)strlen("implicit")); // out: 8
    return 0;
}

bump(by) { count += by; }

double scale(x, n) float x; char n; { return x * n; }

narrow(c, f) char c; float f; { return c + f; }
