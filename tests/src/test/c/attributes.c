/* Attributes, with callbacks that call MPI as libraries such as PETSc do. */
#include "conformance.h"

static int copies, deletions;

static void *attribute(MPI_Comm of, int key) {
    void *value;
    int found;
    MPI_Comm_get_attr(of, key, &value, &found);
    return found ? value : NULL;
}

static int copy_and_count(MPI_Comm old, int key, void *extra, void *in, void *out, int *keep) {
    (void)key;
    CHECK(extra == &copies);
    CHECK(size_of(old) == size && rank_in(old) == rank);
    copies++;
    *(char **)out = (char *)in + 1;
    *keep = 1;
    return MPI_SUCCESS;
}

static int delete_and_count(MPI_Comm dying, int key, void *value, void *extra) {
    (void)key, (void)value, (void)extra;
    CHECK(size_of(dying) == size && rank_in(dying) == rank);
    deletions++;
    return MPI_SUCCESS;
}

static void callbacks_run_once_and_see_the_whole_communicator(void) {
    static char text[] = "abc";
    int key, uncopied, plain;
    MPI_Comm first, second, split;
    copies = deletions = 0;
    MPI_Comm_create_keyval(copy_and_count, delete_and_count, &key, &copies);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &uncopied, NULL);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &plain, NULL);
    MPI_Comm_dup(comm, &first);
    MPI_Comm_set_attr(first, key, text);
    MPI_Comm_set_attr(first, uncopied, text);
    MPI_Comm_set_attr(first, plain, text);
    MPI_Comm_dup(first, &second);
    CHECK(attribute(second, key) == text + 1 && attribute(second, plain) == text);
    CHECK(attribute(second, uncopied) == NULL);
    MPI_Comm_split(first, 0, 0, &split);
    CHECK(attribute(split, key) == NULL);
    MPI_Comm_free(&split);
    MPI_Cart_create(first, 1, &size, (int[]){0}, 0, &split);
    MPI_Comm_free(&split);
    CHECK(copies == 1 && deletions == 0);
    MPI_Comm_set_attr(second, key, text);
    MPI_Comm_delete_attr(second, key);
    CHECK(deletions == 2 && attribute(second, key) == NULL);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_free(&second);
    MPI_Comm_free(&first);
    CHECK_EQ(deletions, 3);
    MPI_Comm_free_keyval(&uncopied);
    MPI_Comm_free_keyval(&plain);
}

static int copy_inner(MPI_Comm old, int key, void *extra, void *in, void *out, int *keep) {
    (void)old, (void)key, (void)extra;
    MPI_Comm *inner = allocate(sizeof(MPI_Comm));
    MPI_Comm_dup(*(MPI_Comm *)in, inner);
    *(MPI_Comm **)out = inner;
    *keep = 1;
    return MPI_SUCCESS;
}

static int delete_inner(MPI_Comm dying, int key, void *value, void *extra) {
    (void)key, (void)extra;
    CHECK_EQ(sum_over(dying, 1), size);
    CHECK_EQ(sum_over(*(MPI_Comm *)value, 1), size);
    MPI_Comm_free(value);
    free(value);
    deletions++;
    return MPI_SUCCESS;
}

static void callbacks_make_use_and_free_communicators(void) {
    int key;
    MPI_Comm outer, copy, *inner = allocate(sizeof(MPI_Comm));
    deletions = 0;
    MPI_Comm_create_keyval(copy_inner, delete_inner, &key, NULL);
    MPI_Comm_dup(comm, &outer);
    *inner = interleaved();
    MPI_Comm_set_attr(outer, key, inner);
    MPI_Comm_dup(outer, &copy);
    CHECK_EQ(rank_in(*(MPI_Comm *)attribute(copy, key)), rank_in(*inner));
    CHECK_EQ(sum_over(copy, 1), size);
    MPI_Comm_free(&outer);
    MPI_Comm_free(&copy);
    CHECK_EQ(deletions, 2);
    MPI_Comm_free_keyval(&key);
}

static int delete_with_datatype(MPI_Datatype type, int key, void *value, void *extra) {
    (void)type, (void)key, (void)extra;
    *(int *)value = size_of(comm);
    return MPI_SUCCESS;
}

static void datatype_callback_sees_the_whole_communicator(void) {
    int key, seen = 0;
    MPI_Datatype type;
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, delete_with_datatype, &key, NULL);
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Type_set_attr(type, key, &seen);
    MPI_Type_free(&type);
    CHECK_EQ(seen, size);
    MPI_Type_free_keyval(&key);
}

static int refuse_copy(MPI_Comm old, int key, void *extra, void *in, void *out, int *keep) {
    (void)old, (void)key, (void)extra, (void)in, (void)out;
    *keep = 0;
    return MPI_ERR_OTHER;
}

static void failing_copy_fails_the_dup(void) {
    int key;
    MPI_Comm quiet, copy;
    MPI_Comm_create_keyval(refuse_copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_dup(comm, &quiet);
    MPI_Comm_set_errhandler(quiet, MPI_ERRORS_RETURN);
    MPI_Comm_set_attr(quiet, key, NULL);
    CHECK(MPI_Comm_dup(quiet, &copy) != MPI_SUCCESS);
    CHECK_EQ(sum_over(quiet, 1), size);
    MPI_Comm_free(&quiet);
    MPI_Comm_free_keyval(&key);
}

static int farewells;

/* MPI_Finalize starts by deleting MPI_COMM_SELF's attributes, newest first, with MPI still whole.
 */
static int say_farewell(MPI_Comm self, int key, void *turn, void *extra) {
    (void)self, (void)key, (void)extra;
    int finalized, me = rank_in(MPI_COMM_WORLD), value = me;
    MPI_Finalized(&finalized);
    CHECK(!finalized);
    CHECK_EQ(*(int *)turn, farewells++);
    CHECK_EQ(sum_over(MPI_COMM_WORLD, 1), size);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, far - me, 0, far - me, 0, MPI_COMM_WORLD, NO_STATUS);
    CHECK_EQ(value, far - me);
    return MPI_SUCCESS;
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        CASE(callbacks_run_once_and_see_the_whole_communicator),
        CASE(callbacks_make_use_and_free_communicators),
        CASE(datatype_callback_sees_the_whole_communicator),
        CASE(failing_copy_fails_the_dup),
    };
    MPI_Init(&argc, &argv);
    run_cases(argc, argv, "attributes", cases, COUNT_OF(cases));
    strcpy(activity, "MPI_Finalize");
    int turns[] = {1, 0};
    for (int i = 0, key; i < COUNT_OF(turns); i++) {
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_farewell, &key, NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, &turns[i]);
    }
    MPI_Finalize();
    CHECK_EQ(farewells, COUNT_OF(turns));
    return 0;
}
