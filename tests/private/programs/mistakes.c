// SPDX-License-Identifier: GPL-3.0-or-later
// With 0 it is correct, though it looks much like the mistakes that other numbers choose.
#include <assert.h>
#include <dirent.h>
#include <fcntl.h>
#include <locale.h>
#include <mpi.h>
#include <search.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

extern int entries;
void load(void), set_hidden(void), count_into(int *), fill(double *, int);
int get_hidden(void);
unsigned draw(void), draw_for_table(void);
double weigh(int);

static double table[8], other;
static int shared_file;
#pragma hls node(table, other, shared_file)

struct grid {
    int scratch, size;
    double *values;
};

static int rank;
static _Thread_local int per_thread;
static jmp_buf escape;
static char *options[] = {"program", "-ab", NULL};

static void find_size(struct grid *grid) {
#pragma hls single(table) // stops 5: data that 'grid' leads to
    grid->size = 4;
}

static int variables(int mistake) {
    int count = 0;
    struct grid grid = {.values = calloc(4, sizeof(double))};
    void (*volatile loader)(void) = load;
    switch (mistake) {
    case 1:
#pragma hls single(table) // stops 1: variable 'entries' .*copyprivate\(entries\)
        load();
        return entries;
    case 2:
#pragma hls single(table) nowait // stops 2: variable 'hidden'
        set_hidden();
        return get_hidden();
    case 3:
#pragma hls single(table) // stops 3: variable 'count'
        count_into(&count);
        return count;
    case 4:
#pragma hls single(table) // stops 4: data that 'grid' leads to
        fill(grid.values, 4);
        return (int)grid.values[1];
    case 5:
        find_size(&grid);
        return grid.size;
    case 6:
#pragma hls single(table) // stops 6: variable 'seed'
        table[0] = draw();
        return (int)draw();
    case 7:
#pragma hls single(table) // stops 7: variable 'entries'
        loader();         // NOLINT(clang-analyzer-unix.Malloc)
        return entries;
    case 9:
        grid.values = realloc(grid.values, 1 << 23); // NOLINT(bugprone-suspicious-realloc-usage)
        memset(grid.values, 0, 1 << 23);
#pragma hls single(table) // stops 9: data that 'grid' leads to
        grid.values[mistake * 100000] = 1;
        return (int)grid.values[mistake * 100000]; // NOLINT(clang-analyzer-unix.Malloc)
    default:
        for (int round = 0; round < 1000; round++) {
#pragma hls single(table) // stops 8: variable 'mistake'
            if (round == 777)
                mistake = 0;
        }
        return mistake;
    }
}

static int first_letter(int descriptor) {
    char letter = 0;
    return (int)pread(descriptor, &letter, 1, 0) + letter;
}

static int sequences(int mistake) {
    FILE *file = fopen("numbers", "r");
    int descriptor = open("numbers", O_RDONLY);
    char letter;
    switch (mistake) {
    case 10:
#pragma hls single(table) // stops 10: the file '.*/numbers'
        assert(fscanf(file, "%lf", table) == 1);
        return fgetc(file);
    case 11:
#pragma hls single(table) // stops 11: the file '.*/numbers'
        assert(read(descriptor, table, 2) == 2);
        return (int)read(descriptor, &letter, 1);
    case 12:
#pragma hls single(table) // stops 12: 'rand' .*seed it again
        table[0] = (double)random();
        return (int)random();
    case 14:
#pragma hls single(shared_file) // stops 14: descriptor .*'shared_file'.*private variable
        shared_file = open("numbers", O_RDONLY);
        assert(open("/dev/zero", O_RDONLY) >= 0); // Takes the number in the other rank.
        return (int)read(shared_file, &letter, 1);
    case 15:
#pragma hls single(shared_file) // stops 15: descriptor .*opened on one rank only
        shared_file = open("numbers", O_RDONLY);
        return first_letter(shared_file);
    default:
#pragma hls single(table) // stops 13: 'drand48'
        table[0] = drand48();
        return (int)lrand48();
    }
}

static int hidden_state(int mistake, int argc, char **argv) {
    char text[] = "1 2 3";
    DIR *folder = opendir(".");
    assert(strtok(text, " ") && hcreate(1));
    switch (mistake) {
    case 30:
#pragma hls single(table) // stops 30: 'strtok'
        table[0] = *strtok(NULL, " ");
        return *strtok(NULL, " ");
    case 31:
#pragma hls single(table) // stops 31: environment's 'MODE'
        putenv("MODE=1");
        return !getenv("MODE");
    case 32:
#pragma hls single(table) // stops 32: 'hsearch'
        hsearch((ENTRY){text, NULL}, ENTER);
        return !hsearch((ENTRY){text, NULL}, FIND);
    case 33:
#pragma hls single(table) // stops 33: the file '/
        table[0] = *readdir(folder)->d_name;
        return *readdir(folder)->d_name;
    case 34:
#pragma hls single(table) // stops 34: the working directory
        assert(chdir("/") == 0);
        return 0;
    case 35:
#pragma hls single(table) // stops 35: the locale
        assert(setlocale(LC_CTYPE, "C.UTF-8"));
        return 0;
    case 36:
#pragma hls single(table) // stops 36: 'optind'
        table[0] = getopt(argc + 1, (char *[]){argv[0], "-a", argv[1], NULL}, "a");
        return optind;
    case 38:              // Within a word, `optind` stays as it is.
#pragma hls single(table) // stops 38: the scan of 'getopt'
        table[0] = getopt(2, options, "ab");
        return getopt(2, options, "ab");
    default:
#pragma hls single(table) // stops 37: 'per_thread'
        if (argc > 1)
            per_thread = 1;
        return per_thread;
    }
}

static void use_hidden_state(void) {
    char text[] = "1 2", shared_text[] = "3 4";
    int here = open(".", O_RDONLY);
    assert(hcreate(1));
#pragma hls single(table)
    {
        assert(chdir("/") == 0 && fchdir(here) == 0);
        assert(setlocale(LC_CTYPE, "C.UTF-8") && setlocale(LC_CTYPE, "C"));
        assert(strtok(shared_text, " ") && strtok(NULL, " "));
        assert(setenv("PATH_OF_TABLE", "", 1) == 0 && getenv("PATH"));
        assert(!hsearch((ENTRY){"key", NULL}, FIND));
        per_thread = 1;
    }
    per_thread = 2;
    assert(strtok(text, " ") && strtok(NULL, " ") && getenv("PATH") && per_thread == 2);
    assert(!hsearch((ENTRY){"key", NULL}, FIND));
#pragma hls single(table) local
    assert(chdir("/") == 0);
}

static int rewrite_part(int mistake) {
    double row[4] = {0};
    if (mistake == 40) {
#pragma hls single(table) // stops 40: variable 'row'
        fill(row, 4);
        row[0] = 0;
        return (int)row[3];
    }
    double *values = calloc(4, sizeof *values);
#pragma hls single(table) // stops 41: data that 'values' leads to
    fill(values, 4);
    memset(values, 0, 2 * sizeof *values);
    return (int)values[3]; // NOLINT(clang-analyzer-unix.Malloc)
}

static void rewrite_what_is_read(void) {
    double row[4] = {0}, sums[4];
    struct grid grid = {0}, model = {1, 2, NULL};
#pragma hls single(table)
    {
        fill(row, 2);
        fill(sums, 4);
        grid = model;
    }
    MPI_Bcast(&grid.scratch, 2, MPI_INT, 0, MPI_COMM_WORLD);
    row[0] = row[1] = sums[0] = 1;
    for (int i = 1; i < 4; i++)
        sums[i] = sums[i - 1] + 1;
    assert(row[0] + row[1] + row[3] == 2 && sums[3] == 4 && grid.size == 2);
}

// NOLINTBEGIN(bugprone-branch-clone): the pragmas differ.
static void disagree(int mistake) {
    if (mistake == 20 && rank == 0) {
#pragma hls single(table) // stops 20: 'single\(other\)'.*'single\(table\)'
        table[0] = 1;
    } else if (mistake == 20) {
#pragma hls single(other)
        other = 1;
    } else if (mistake == 21 && rank == 0) {
#pragma hls single(table) nowait // stops 21: singles of the same variables
        table[0] = 1;
    } else if (mistake == 21) {
#pragma hls single(other) nowait
        other = 1;
    } else {
        for (volatile int round = 0; round < 2; round++) {
            if (setjmp(escape))
                continue;
#pragma hls single(table) nowait // stops 22: by a jump
            longjmp(escape, 1);
        }
    }
}
// NOLINTEND(bugprone-branch-clone)

static void use_scratch(void) {
    int index, sent = 0, failed = 0;
    double work[4];
    char *name = NULL;
    struct grid grid = {.size = 4};
#pragma hls single(table, other)
    {
        for (index = 0; index < 4; index++)
            table[index] = work[index] = draw_for_table() % 2;
#pragma omp parallel for
        for (index = 0; index < grid.size; index++)
            table[index] += work[index];
        name = strdup("table");
        grid.scratch = sent = 5;
        other = weigh(4);
        if (other < 0)
            failed = 1;
        printf("%s of %d\n", name, gmtime(&(time_t){0})->tm_year);
    }
    free(name);
    MPI_Bcast(&sent, 1, MPI_INT, 0, MPI_COMM_WORLD);
    for (index = 0; index < grid.size; index++)
        work[index] = weigh(index + 1);
    assert(sent == 5 && !failed && work[3] == other);
}

static void use_sequences(void) {
    FILE *file = fopen("numbers", "r"), *log = fopen("/dev/null", "w");
    for (int i = 0; i < 2; i++) {
#pragma hls single(table)
        {
            FILE *own = fopen("numbers", "r");
            assert(fscanf(file, "%lf", &table[i]) == 1 && fgetc(own) == '1');
            fclose(own);
            fprintf(log, "%ld\n", random());
        }
    }
    rewind(file);
    srandom(1);
    assert(fgetc(file) == '1' && table[1] == 2 && random() >= 0);
#pragma hls single(table) local(file)
    fgetc(file);
    assert(fgetc(file) == (rank == 0 ? '2' : ' '));
}

static void use_descriptors_and_options(void) {
#pragma hls single(shared_file)
    {
        shared_file = open("numbers", O_RDONLY);
        while (getopt(2, options, "ab") > 0) {
        }
    }
    int own = open("numbers", O_RDONLY);
    optind = 1;
    assert(first_letter(own) == 1 + '1' && getopt(2, options, "ab") == 'a');
#pragma hls single(shared_file)
    assert(first_letter(shared_file) == 1 + '1' && close(shared_file) == 0);
}

static void use_clauses(int length) {
    int count = 0, mine = 0;
    double row[length];
#pragma hls single(table) copyprivate(count, row, entries) local(mine)
    {
        count_into(&count);
        fill(row, length);
        load();
        mine = 1;
    }
    assert(count == 10 && row[length - 1] == length && entries == 10 && mine == (rank == 0));
#pragma hls single(table) local
    set_hidden();
    assert(get_hidden() == (rank == 0));
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int mistake = (int)strtol(argv[1], NULL, 10);
    if (mistake >= 40) {
        printf("%d\n", rewrite_part(mistake));
    } else if (mistake >= 30) {
        printf("%d\n", hidden_state(mistake, argc, argv));
    } else if (mistake >= 20) {
        disagree(mistake);
    } else if (mistake > 0) {
        printf("%d\n", mistake < 10 ? variables(mistake) : sequences(mistake));
    } else {
        use_scratch();
        rewrite_what_is_read();
        use_sequences();
        use_descriptors_and_options();
        use_clauses(3);
        use_hidden_state();
    }
    return MPI_Finalize();
}
