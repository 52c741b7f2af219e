/* A program with the command line, the log and the results file of the CTS's test_gl.
 * TESTS holds its tests, and a test's name says how it ends. A "/" there starts the second group.
 * With OLD set it lists them as the CTS did before 2025. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITHOUT_GL
#define HEADING "Test names:"
#else
#define HEADING "Available 2.x tests:"
#endif

enum { MOST = 64 };
static const char *names[MOST];
static int count, second_group = MOST;

static int is(const char *name, const char *kind) { return strncmp(name, kind, strlen(kind)) == 0; }

/* Whether this is the first call with that name in this folder. */
static int first_time(const char *name)
{
    FILE *mark = fopen(name, "r");
    const int first = !mark;
    fclose(first ? fopen(name, "w") : mark);
    return first;
}

static const char *run(const char *name)
{
    const char *broken = getenv("BROKEN");
    FILE *order = fopen("order", "a");
    fprintf(order, "%s\n", name);
    fclose(order);
    printf("%s...\n", name);
    fflush(stdout);
    if (is(name, "crash")) {
        puts("last words");
        raise(SIGSEGV);
    }
    for (volatile int hangs = is(name, "hang"); hangs;) {}
    if (is(name, "exit")) {
        printf("%s passed\n", name);
        exit(0);
    }
    if (is(name, "variables")) {
        const char *shown[] = { "OPENCL_LAYERS", "CLGL_SHARING", "CLGL_STRICT" };
        for (int at = 0; at < 3; at++) printf("%s=%s\n", shown[at], getenv(shown[at]) ? getenv(shown[at]) : "none");
    }
    if (is(name, "glued")) printf("no end of line");
    if (is(name, "excuse")) puts("Test not run because of an extension");
    if (is(name, "format")) {
        puts("Testing image read for GL format 2D : R8\nTesting image read for GL format 2D : R16");
        if (getenv("SKIP_FORMAT")) puts("Skipping...");
    }
    if (is(name, "skip")) {
        printf("%s test not supported\n", name);
        return "skip";
    }
    if (strstr(name, "fail") || (is(name, "flaky") && first_time(name)) || (broken && !strcmp(broken, name))) {
        if (!is(name, "glued")) puts("ERROR: <script>texel 3</script> differs");
        printf("%s FAILED\n", name);
        return "fail";
    }
    printf("%s passed\n", name);
    return "pass";
}

/* As in the CTS, each group writes the file anew, and escapes nothing. */
static int run_group(int first, int end, int argc, char **argv)
{
    char results[4096] = "";
    int ran = 0, failed = 0;
    for (int index = first; index < end && index < count; index++) {
        int chosen = argc == 1;
        for (int word = 1; word < argc; word++) {
            const size_t length = strlen(argv[word]) - 1;
            const int is_wildcard = first == 0 && argv[word][length] == '*';
            chosen |= !strncmp(argv[word], names[index], is_wildcard ? length : length + 2);
        }
        if (!chosen || is(names[index], "forgotten")) continue;
        if (!ran) puts("\nTesting OpenGL 2.x\nCompute Device Name = Sample, Compute Device Vendor = V");
        const char *result = run(names[index]);
        failed += !strcmp(result, "fail");
        sprintf(results + strlen(results), "%s\"%s\": \"%s\"", ran++ ? ",\n" : "", names[index], result);
    }
    if (!ran) return 0;
    printf("%s %d of %d tests.\n", failed ? "FAILED" : "PASSED", failed ? failed : ran, ran);
    const char *path = getenv("CL_CONFORMANCE_RESULTS_FILENAME");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (file) {
        fprintf(file, "{\"cmd\": \"C:\\x\", \"args\": \"--wimpy\", \"results\": {%s}}\n", results);
        fclose(file);
    }
    return failed > 0;
}

int main(int argc, char **argv)
{
    static char list[4096];
    snprintf(list, sizeof list, "%s", getenv("TESTS") ? getenv("TESTS") : "");
    for (char *name = strtok(list, " "); name && count < MOST; name = strtok(NULL, " ")) {
        if (*name == '/') second_group = count;
        else names[count++] = name;
    }
    const int wants_list = argc > 1 && (!strcmp(argv[1], "-list") || !strcmp(argv[1], "--list") || !strcmp(argv[1], "--help"));
    if (wants_list && getenv("IGNORES_OPTIONS")) {
        argc = 1;
    } else if (wants_list) {
        puts(getenv("OLD") ? "Usage: x\n\tpid<num>\tThe platform\n\nTest names:" : HEADING);
        for (int index = 0; index < count; index++)
            printf("%s\t%s\n", index == second_group ? "Available 3.2 tests:\n" : "", names[index]);
        if (getenv("LIKE_GLES")) puts("Note: names go on the command line.Use environment variables.");
        return 0;
    }
    if (getenv("NO_SHARING")) {
        puts("Test not run because GL-CL interop is not supported");
        return 0;
    }
    if (!strcmp(argv[argc - 1], "gpu")) argc--;
    const int failed = run_group(0, second_group, argc, argv);
    if (getenv("GIVES_UP")) return atoi(getenv("GIVES_UP"));
    return failed + run_group(second_group, count, argc, argv);
}
