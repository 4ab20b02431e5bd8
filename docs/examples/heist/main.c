/* The command line, and the main loop. */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <time.h>

#include "heist.h"

static const char USAGE[] = "heist [--data ZIP_OR_FOLDER] [--seed N] [--seconds N] [--fast]\n"
                            "             [--load FILE] [--save FILE] [--record FILE]";

void die(const char *subject, const char *reason) {
    (void)fprintf(stderr, "%s: %s\n", subject, reason);
    exit(EXIT_FAILURE);
}

static long to_count(const char *text) {
    char *end;
    errno = 0;
    long count = strtol(text, &end, 10);
    if (end == text || *end || errno || count < 0) die(text, "not a whole number from 0 up");
    return count;
}

static Options read_options(int argc, char **argv) {
    static const struct option KNOWN[] = {
        {"data", required_argument, NULL, 'd'},    {"seed", required_argument, NULL, 'n'},
        {"seconds", required_argument, NULL, 't'}, {"fast", no_argument, NULL, 'f'},
        {"load", required_argument, NULL, 'l'},    {"save", required_argument, NULL, 's'},
        {"record", required_argument, NULL, 'r'},  {0}};
    Options options = {.data = "data.zip", .seconds = 300};
    for (int letter; (letter = getopt_long(argc, argv, "", KNOWN, NULL)) != -1;) {
        switch (letter) {
        case 'd': options.data = optarg; break;
        case 'n': options.seed = (uint64_t)to_count(optarg); break;
        case 't': options.seconds = to_count(optarg); break;
        case 'f': options.fast = true; break;
        case 'l': options.load = optarg; break;
        case 's': options.save = optarg; break;
        case 'r': options.record = optarg; break;
        default: die("usage", USAGE);
        }
    }
    if (optind < argc) die("usage", USAGE);
    return options;
}

static void reload_if_edited(const Game *game) {
    if (!wits_lua_needs_reload(game->world)) return;
    const char *summary;
    bool swapped = wits_lua_reload(game->world, &summary) == WITS_OK;
    puts(swapped ? summary : wits_last_error(game->world));
}

static void wait_for_frame(struct timespec start, long frame) {
    long nanoseconds = start.tv_nsec + frame * (1000000000 / TICKS_PER_SECOND);
    struct timespec due = {start.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
}

int main(int argc, char **argv) {
    Options options = read_options(argc, argv);
    Game game;
    open_archive(options.data);
    start_game(&game, &options);

    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    bool all_well = true;
    for (long frame = 0; frame / TICKS_PER_SECOND < options.seconds; frame++) {
        if (!options.fast) wait_for_frame(start, frame);
        if (!options.fast && frame % 20 == 0) reload_if_edited(&game);
        run_tick(&game);
        if (!guards_make_progress(&game)) all_well = false;
    }

    if (options.save) save_game(&game, options.save);
    end_game(&game);
    close_archive();
    return all_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
