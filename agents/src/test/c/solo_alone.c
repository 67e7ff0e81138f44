/* What a portable rank can do before it meets any other: solo's handles and errors, and the C
 * library. It ends with status 1 at the first thing that is wrong. */
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

#define FAILS(call, wanted) CHECK(class_of(call) == (wanted))

/* The runtime must leave this name to programs. */
int native;

static int class_of(int code) {
    int class;
    MPI_Error_class(code, &class);
    return class;
}

static int pass(const void *input, MPI_Datatype input_type, void *output, MPI_Datatype type) {
    return MPI_Sendrecv(input, 1, input_type, 0, 0, output, 1, type, 0, 0, MPI_COMM_WORLD,
                        MPI_STATUS_IGNORE);
}

static void longs(void) {
    int size;
    long narrow = 7;
    unsigned long positive = 7;
    CHECK(!MPI_Type_size(MPI_LONG, &size) && size == sizeof(long));
    CHECK(!MPI_Type_size(MPI_LONG_INT, &size) && size == sizeof(long) + sizeof(int));
    CHECK(!MPI_Pack_size(3, MPI_LONG, MPI_COMM_WORLD, &size) && size == 24);
    FAILS(pass(&(int64_t){INT_MAX + 1LL}, MPI_INT64_T, &narrow, MPI_LONG), MPI_ERR_CONVERSION);
    FAILS(pass(&(int64_t){INT_MIN - 1LL}, MPI_INT64_T, &narrow, MPI_AINT), MPI_ERR_CONVERSION);
    FAILS(pass(&(int64_t){-1}, MPI_INT64_T, &positive, MPI_UNSIGNED_LONG), MPI_ERR_CONVERSION);
    FAILS(MPI_Unpack(&(int64_t){1LL << 32}, 8, &(int){0}, &narrow, 1, MPI_LONG, MPI_COMM_WORLD),
          MPI_ERR_CONVERSION);
    FAILS(MPI_Reduce_local(&(long){LONG_MAX}, &narrow, 1, MPI_LONG, MPI_SUM), MPI_ERR_CONVERSION);
    FAILS(MPI_Reduce_local(&(unsigned long){1 << 30}, &positive, 1, MPI_UNSIGNED_LONG, MPI_PROD),
          MPI_ERR_CONVERSION);
    CHECK(narrow == 7 && positive == 7);
}

static void bad_arguments(void) {
    int value = 0;
    MPI_Comm comm, freed;
    MPI_Datatype type;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    freed = comm;
    MPI_Comm_free(&comm);
    FAILS(MPI_Barrier(freed), MPI_ERR_COMM);
    FAILS(MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_NULL), MPI_ERR_COMM);
    FAILS(MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD), MPI_ERR_RANK);
    FAILS(MPI_Send(&value, -1, MPI_INT, 0, 0, MPI_COMM_WORLD), MPI_ERR_COUNT);
    FAILS(MPI_Send(NULL, 1, MPI_INT, 0, 0, MPI_COMM_WORLD), MPI_ERR_BUFFER);
    FAILS(MPI_Allreduce(&(double){0}, &(double){0}, 1, MPI_DOUBLE, MPI_BOR, MPI_COMM_WORLD),
          MPI_ERR_OP);
    FAILS(MPI_Pack(&value, 1, MPI_INT, &(short){0}, 2, &(int){0}, MPI_COMM_WORLD),
          MPI_ERR_TRUNCATE);
    FAILS(MPI_Type_vector(1 << 20, 1, 1 << 20, MPI_INT, &type), MPI_ERR_COUNT);
    MPI_Type_contiguous(1, MPI_INT, &type);
    FAILS(pass(&value, type, &value, MPI_INT), MPI_ERR_TYPE);
    MPI_Type_free(&type);
}

static void requests(void) {
    int value = 0, flag, index;
    MPI_Request started[3] = {MPI_REQUEST_NULL};
    MPI_Status status;
    MPI_Message message;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 5, MPI_COMM_SELF, &started[1]);
    MPI_Irecv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF, &started[2]);
    CHECK(!MPI_Waitany(3, started, &index, &status) && index == 2);
    CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
    CHECK(!MPI_Testany(3, started, &index, &flag, &status) && !flag);
    MPI_Cancel(&started[1]);
    CHECK(!MPI_Wait(&started[1], &status) && !MPI_Test_cancelled(&status, &flag) && flag);
    CHECK(!MPI_Waitany(3, started, &index, &status) && index == MPI_UNDEFINED);

    MPI_Isend(&(int){42}, 1, MPI_INT, 0, 9, MPI_COMM_WORLD, &started[0]);
    CHECK(!MPI_Iprobe(0, 9, MPI_COMM_SELF, &flag, &status) && !flag);
    MPI_Mprobe(0, MPI_ANY_TAG, MPI_COMM_WORLD, &message, &status);
    CHECK(!MPI_Mrecv(&value, 1, MPI_INT, &message, &status) && value == 42 && status.MPI_TAG == 9);
    CHECK(!MPI_Waitall(3, started, MPI_STATUSES_IGNORE) && message == MPI_MESSAGE_NULL);
}

static int deleted, heard;

static int on_delete(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)state;
    deleted += *(int *)value;
    return MPI_SUCCESS;
}

static void on_error(MPI_Comm *comm, int *code, ...) { (void)comm, heard = *code; }

static void communicators(void) {
    static int five = 5;
    int key, found, *value, result, class, code;
    char text[MPI_MAX_ERROR_STRING];
    MPI_Comm first, copy, split;
    MPI_Errhandler handler;
    MPI_Comm_dup(MPI_COMM_SELF, &first);
    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(first, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, on_delete, &key, NULL);
    MPI_Comm_set_attr(first, key, &five);
    MPI_Comm_dup(first, &copy);
    MPI_Comm_split(first, 3, 0, &split);
    CHECK(!MPI_Comm_get_attr(copy, key, &value, &found) && found && value == &five);
    CHECK(!MPI_Comm_get_attr(split, key, &value, &found) && !found);
    CHECK(!MPI_Comm_get_attr(split, MPI_TAG_UB, &value, &found) && found && *value >= 32767);
    CHECK(!MPI_Comm_compare(copy, split, &result) && result == MPI_CONGRUENT);
    MPI_Comm_free_keyval(&key);
    CHECK(!MPI_Comm_free(&first) && !MPI_Comm_free(&copy) && deleted == 10);

    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    MPI_Add_error_string(code, "mine");
    CHECK(!MPI_Comm_call_errhandler(split, code) && heard == code && class_of(code) == class);
    CHECK(!MPI_Error_string(code, text, &result) && strcmp(text, "mine") == 0);
    MPI_Comm_set_name(split, "part");
    CHECK(!MPI_Comm_get_name(split, text, &result) && strcmp(text, "part") == 0 && result == 4);

    MPI_Group whole, none;
    MPI_Comm_group(split, &whole);
    CHECK(!MPI_Group_excl(whole, 1, (int[]){0}, &none) && none == MPI_GROUP_EMPTY);
    CHECK(!MPI_Comm_create(split, none, &first) && first == MPI_COMM_NULL);
    CHECK(!MPI_Group_free(&whole) && !MPI_Comm_free(&split));
}

/* In "data/big.bin", byte i is i modulo 251. */
static void files(void) {
    char line[32];
    struct stat about;
    FILE *file = fopen("./data/../data/notes ü.txt", "r");
    CHECK(file && fgets(line, sizeof line, file) && strcmp(line, "first\r\n") == 0);
    CHECK(fgetc(file) == EOF && feof(file) && fclose(file) == 0);

    CHECK(stat("data/big.bin", &about) == 0 && S_ISREG(about.st_mode));
    CHECK((file = fopen("data/big.bin", "rb")));
    for (long i = 0; i < about.st_size; i++) CHECK(fgetc(file) == i % 251);
    CHECK(fseek(file, -3, SEEK_END) == 0 && fread(line, 1, sizeof line, file) == 3);
    CHECK(fseek(file, 1000, SEEK_SET) == 0 && fgetc(file) == 1000 % 251 && ftell(file) == 1001);

    CHECK(!fopen("missing", "r") && errno == ENOENT);
    CHECK(!fopen("../data/big.bin", "r") && errno == ENOENT);
    CHECK(!fopen("data/big.bin/", "r") && errno == ENOTDIR);
    CHECK(!fopen("new", "w") && errno == EROFS);
    CHECK(!fopen("data/big.bin", "r+") && errno == EROFS);
    CHECK(remove("data/big.bin") != 0 && errno == EROFS);
    CHECK(access("data/big.bin", R_OK) == 0 && access("data/big.bin", W_OK) != 0);
    CHECK((file = fopen("/dev/null", "w")) && fputs("nothing", file) >= 0 && fclose(file) == 0);
    CHECK((file = fopen("/dev/urandom", "r")) && fread(line, 1, 8, file) == 8);

    DIR *folder = opendir("data");
    CHECK(folder && strcmp(readdir(folder)->d_name, "big.bin") == 0);
    CHECK(strcmp(readdir(folder)->d_name, "notes ü.txt") == 0 && !readdir(folder));
}

static void surroundings(void) {
    char name[MPI_MAX_PROCESSOR_NAME];
    struct timeval now;
    double start = MPI_Wtime();
    clock_t used = clock();
    CHECK(usleep(30000) == 0 && MPI_Wtime() - start >= 0.03 && clock() > used);
    CHECK(gettimeofday(&now, NULL) == 0 && now.tv_sec > 1700000000 && time(NULL) >= now.tv_sec);
    CHECK(getchar() == EOF && !getenv("PATH") && getpid() > 1);
    CHECK(signal(SIGINT, SIG_IGN) != SIG_ERR);
    CHECK(!MPI_Get_processor_name(name, &(int){0}) && strcmp(name, "portable-7") == 0);
    volatile char deep[7 << 20];
    deep[0] = 1;
    CHECK(deep[0] == 1);
}

int main(int count, char **arguments) {
    int flag;
    for (int i = 0; i < count; i++) printf("[%s]", arguments[i]);
    printf("\n");
    CHECK(!MPI_Initialized(&flag) && !flag);
    MPI_Init(&count, &arguments);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    longs();
    bad_arguments();
    requests();
    communicators();
    files();
    surroundings();
    MPI_Finalize();
    CHECK(!MPI_Finalized(&flag) && flag);
    fprintf(stderr, "one ");
    fprintf(stderr, "line\n");
    printf("%.2Lf unfinished", 1.5L);
    return 0;
}
