/* The MPI of a portable rank. It declares only what works there, so anything else fails the build
 * by name. The entry points are generated from this file and api/functions.txt. */
#ifndef GRIDSPAN_MPI_H
#define GRIDSPAN_MPI_H

#include <stddef.h>
#include <stdint.h>

#define MPI_VERSION 3
#define MPI_SUBVERSION 1

typedef long MPI_Aint;
typedef long long MPI_Offset;
typedef long long MPI_Count;

/* Handles are numbers. They have pointer types so that the compiler keeps the kinds apart. */
typedef struct solo_comm_handle *MPI_Comm;
typedef struct solo_group_handle *MPI_Group;
typedef struct solo_type_handle *MPI_Datatype;
typedef struct solo_op_handle *MPI_Op;
typedef struct solo_request_handle *MPI_Request;
typedef struct solo_message_handle *MPI_Message;
typedef struct solo_handler_handle *MPI_Errhandler;
typedef struct solo_info_handle *MPI_Info;

typedef struct {
    int MPI_SOURCE, MPI_TAG, MPI_ERROR;
    int solo_cancelled;
    MPI_Count solo_packed_bytes;
} MPI_Status;

typedef void MPI_User_function(void *input, void *inout, int *count, MPI_Datatype *type);
typedef void MPI_Comm_errhandler_function(MPI_Comm *comm, int *code, ...);
typedef int MPI_Comm_copy_attr_function(MPI_Comm comm, int key, void *state, void *value,
                                        void *copy, int *copied);
typedef int MPI_Comm_delete_attr_function(MPI_Comm comm, int key, void *value, void *state);

#define MPI_COMM_NULL ((MPI_Comm)0)
#define MPI_COMM_WORLD ((MPI_Comm)1)
#define MPI_COMM_SELF ((MPI_Comm)2)
#define MPI_GROUP_NULL ((MPI_Group)0)
#define MPI_GROUP_EMPTY ((MPI_Group)1)
#define MPI_REQUEST_NULL ((MPI_Request)0)
#define MPI_MESSAGE_NULL ((MPI_Message)0)
#define MPI_MESSAGE_NO_PROC ((MPI_Message)1)
#define MPI_ERRHANDLER_NULL ((MPI_Errhandler)0)
#define MPI_ERRORS_ARE_FATAL ((MPI_Errhandler)1)
#define MPI_ERRORS_RETURN ((MPI_Errhandler)2)
#define MPI_INFO_NULL ((MPI_Info)0)

#define MPI_BOTTOM ((void *)0)
#define MPI_IN_PLACE ((void *)1)
#define MPI_STATUS_IGNORE ((MPI_Status *)0)
#define MPI_STATUSES_IGNORE ((MPI_Status *)0)

#define MPI_ANY_SOURCE (-1)
#define MPI_PROC_NULL (-2)
#define MPI_ANY_TAG (-1)
#define MPI_UNDEFINED (-32766)

#define MPI_MAX_PROCESSOR_NAME 256
#define MPI_MAX_ERROR_STRING 512
#define MPI_MAX_OBJECT_NAME 64
#define MPI_MAX_LIBRARY_VERSION_STRING 256
#define MPI_BSEND_OVERHEAD 128

#define MPI_DATATYPE_NULL ((MPI_Datatype)0)
#define MPI_BYTE ((MPI_Datatype)1)
#define MPI_PACKED ((MPI_Datatype)2)
#define MPI_CHAR ((MPI_Datatype)3)
#define MPI_SIGNED_CHAR ((MPI_Datatype)4)
#define MPI_UNSIGNED_CHAR ((MPI_Datatype)5)
#define MPI_WCHAR ((MPI_Datatype)6)
#define MPI_C_BOOL ((MPI_Datatype)7)
#define MPI_SHORT ((MPI_Datatype)8)
#define MPI_UNSIGNED_SHORT ((MPI_Datatype)9)
#define MPI_INT ((MPI_Datatype)10)
#define MPI_UNSIGNED ((MPI_Datatype)11)
#define MPI_LONG ((MPI_Datatype)12)
#define MPI_UNSIGNED_LONG ((MPI_Datatype)13)
#define MPI_LONG_LONG ((MPI_Datatype)14)
#define MPI_UNSIGNED_LONG_LONG ((MPI_Datatype)15)
#define MPI_INT8_T ((MPI_Datatype)16)
#define MPI_INT16_T ((MPI_Datatype)17)
#define MPI_INT32_T ((MPI_Datatype)18)
#define MPI_INT64_T ((MPI_Datatype)19)
#define MPI_UINT8_T ((MPI_Datatype)20)
#define MPI_UINT16_T ((MPI_Datatype)21)
#define MPI_UINT32_T ((MPI_Datatype)22)
#define MPI_UINT64_T ((MPI_Datatype)23)
#define MPI_AINT ((MPI_Datatype)24)
#define MPI_OFFSET ((MPI_Datatype)25)
#define MPI_COUNT ((MPI_Datatype)26)
#define MPI_FLOAT ((MPI_Datatype)27)
#define MPI_DOUBLE ((MPI_Datatype)28)
#define MPI_C_FLOAT_COMPLEX ((MPI_Datatype)29)
#define MPI_C_DOUBLE_COMPLEX ((MPI_Datatype)30)
#define MPI_FLOAT_INT ((MPI_Datatype)31)
#define MPI_DOUBLE_INT ((MPI_Datatype)32)
#define MPI_LONG_INT ((MPI_Datatype)33)
#define MPI_SHORT_INT ((MPI_Datatype)34)
#define MPI_2INT ((MPI_Datatype)35)

/* Other names for the same data. */
#define MPI_LONG_LONG_INT MPI_LONG_LONG
#define MPI_C_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_CXX_BOOL MPI_C_BOOL
#define MPI_CXX_FLOAT_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_CXX_DOUBLE_COMPLEX MPI_C_DOUBLE_COMPLEX
#define MPI_CHARACTER MPI_CHAR
#define MPI_INTEGER MPI_INT
#define MPI_REAL MPI_FLOAT
#define MPI_DOUBLE_PRECISION MPI_DOUBLE
#define MPI_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_DOUBLE_COMPLEX MPI_C_DOUBLE_COMPLEX

#define MPI_OP_NULL ((MPI_Op)0)
#define MPI_MAX ((MPI_Op)1)
#define MPI_MIN ((MPI_Op)2)
#define MPI_SUM ((MPI_Op)3)
#define MPI_PROD ((MPI_Op)4)
#define MPI_LAND ((MPI_Op)5)
#define MPI_LOR ((MPI_Op)6)
#define MPI_LXOR ((MPI_Op)7)
#define MPI_BAND ((MPI_Op)8)
#define MPI_BOR ((MPI_Op)9)
#define MPI_BXOR ((MPI_Op)10)
#define MPI_MAXLOC ((MPI_Op)11)
#define MPI_MINLOC ((MPI_Op)12)

#define MPI_SUCCESS 0
#define MPI_ERR_BUFFER 1
#define MPI_ERR_COUNT 2
#define MPI_ERR_TYPE 3
#define MPI_ERR_TAG 4
#define MPI_ERR_COMM 5
#define MPI_ERR_RANK 6
#define MPI_ERR_REQUEST 7
#define MPI_ERR_ROOT 8
#define MPI_ERR_GROUP 9
#define MPI_ERR_OP 10
#define MPI_ERR_TOPOLOGY 11
#define MPI_ERR_DIMS 12
#define MPI_ERR_ARG 13
#define MPI_ERR_UNKNOWN 14
#define MPI_ERR_TRUNCATE 15
#define MPI_ERR_OTHER 16
#define MPI_ERR_INTERN 17
#define MPI_ERR_IN_STATUS 18
#define MPI_ERR_PENDING 19
#define MPI_ERR_KEYVAL 20
#define MPI_ERR_NO_MEM 21
#define MPI_ERR_CONVERSION 22
#define MPI_ERR_UNSUPPORTED_OPERATION 23
#define MPI_ERR_LASTCODE 24

enum { MPI_IDENT, MPI_CONGRUENT, MPI_SIMILAR, MPI_UNEQUAL };
enum { MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE };
enum { MPI_CART = 1, MPI_GRAPH, MPI_DIST_GRAPH };
enum { MPI_ORDER_C, MPI_ORDER_FORTRAN };
enum {
    MPI_COMBINER_NAMED,
    MPI_COMBINER_DUP,
    MPI_COMBINER_CONTIGUOUS,
    MPI_COMBINER_VECTOR,
    MPI_COMBINER_HVECTOR,
    MPI_COMBINER_INDEXED,
    MPI_COMBINER_HINDEXED,
    MPI_COMBINER_INDEXED_BLOCK,
    MPI_COMBINER_HINDEXED_BLOCK,
    MPI_COMBINER_STRUCT,
    MPI_COMBINER_SUBARRAY,
    MPI_COMBINER_DARRAY,
    MPI_COMBINER_F90_REAL,
    MPI_COMBINER_F90_COMPLEX,
    MPI_COMBINER_F90_INTEGER,
    MPI_COMBINER_RESIZED
};
enum {
    MPI_KEYVAL_INVALID,
    MPI_TAG_UB,
    MPI_HOST,
    MPI_IO,
    MPI_WTIME_IS_GLOBAL,
    MPI_UNIVERSE_SIZE,
    MPI_APPNUM,
    MPI_LASTUSEDCODE
};

MPI_Comm_copy_attr_function solo_copy_value;
#define MPI_COMM_DUP_FN solo_copy_value
#define MPI_COMM_NULL_COPY_FN ((MPI_Comm_copy_attr_function *)0)
#define MPI_COMM_NULL_DELETE_FN ((MPI_Comm_delete_attr_function *)0)

/* Environment and errors */
int MPI_Init(int *count, char ***arguments);
int MPI_Init_thread(int *count, char ***arguments, int required, int *provided);
int MPI_Finalize(void);
int MPI_Initialized(int *flag);
int MPI_Finalized(int *flag);
int MPI_Abort(MPI_Comm comm, int code);
int MPI_Query_thread(int *provided);
int MPI_Is_thread_main(int *flag);
int MPI_Get_version(int *version, int *subversion);
int MPI_Get_library_version(char *text, int *length);
int MPI_Get_processor_name(char *name, int *length);
double MPI_Wtime(void);
double MPI_Wtick(void);
int MPI_Alloc_mem(MPI_Aint bytes, MPI_Info info, void *address);
int MPI_Free_mem(void *memory);
int MPI_Error_class(int code, int *error_class);
int MPI_Error_string(int code, char *text, int *length);
int MPI_Add_error_class(int *error_class);
int MPI_Add_error_code(int error_class, int *code);
int MPI_Add_error_string(int code, const char *text);
int MPI_Comm_create_errhandler(MPI_Comm_errhandler_function *function, MPI_Errhandler *handler);
int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler handler);
int MPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *handler);
int MPI_Comm_call_errhandler(MPI_Comm comm, int code);
int MPI_Errhandler_free(MPI_Errhandler *handler);

/* Point-to-point */
int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm);
int MPI_Ssend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm);
int MPI_Rsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm);
int MPI_Bsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm);
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request);
int MPI_Issend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request);
int MPI_Irsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request);
int MPI_Ibsend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request);
int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status);
int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request *request);
int MPI_Sendrecv(const void *input, int input_count, MPI_Datatype input_type, int to, int send_tag,
                 void *output, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                 MPI_Status *status);
int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int send_tag, int from,
                         int tag, MPI_Comm comm, MPI_Status *status);
int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status *status);
int MPI_Iprobe(int from, int tag, MPI_Comm comm, int *flag, MPI_Status *status);
int MPI_Mprobe(int from, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status);
int MPI_Improbe(int from, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                MPI_Status *status);
int MPI_Mrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status);
int MPI_Imrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message,
               MPI_Request *request);
int MPI_Buffer_attach(void *buffer, int size);
int MPI_Buffer_detach(void *address, int *size);

/* Requests and statuses */
int MPI_Wait(MPI_Request *request, MPI_Status *status);
int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]);
int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status);
int MPI_Waitsome(int count, MPI_Request requests[], int *finished, int indices[],
                 MPI_Status statuses[]);
int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status);
int MPI_Testall(int count, MPI_Request requests[], int *flag, MPI_Status statuses[]);
int MPI_Testany(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status);
int MPI_Testsome(int count, MPI_Request requests[], int *finished, int indices[],
                 MPI_Status statuses[]);
int MPI_Cancel(MPI_Request *request);
int MPI_Request_free(MPI_Request *request);
int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status);
int MPI_Test_cancelled(const MPI_Status *status, int *flag);
int MPI_Get_count(const MPI_Status *status, MPI_Datatype type, int *count);
int MPI_Get_elements(const MPI_Status *status, MPI_Datatype type, int *count);
int MPI_Get_elements_x(const MPI_Status *status, MPI_Datatype type, MPI_Count *count);

/* Collectives */
int MPI_Barrier(MPI_Comm comm);
int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request);
int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);
int MPI_Ibcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
               MPI_Request *request);
int MPI_Gather(const void *input, int input_count, MPI_Datatype input_type, void *output, int count,
               MPI_Datatype type, int root, MPI_Comm comm);
int MPI_Igather(const void *input, int input_count, MPI_Datatype input_type, void *output,
                int count, MPI_Datatype type, int root, MPI_Comm comm, MPI_Request *request);
int MPI_Gatherv(const void *input, int input_count, MPI_Datatype input_type, void *output,
                const int counts[], const int displacements[], MPI_Datatype type, int root,
                MPI_Comm comm);
int MPI_Igatherv(const void *input, int input_count, MPI_Datatype input_type, void *output,
                 const int counts[], const int displacements[], MPI_Datatype type, int root,
                 MPI_Comm comm, MPI_Request *request);
int MPI_Scatter(const void *input, int input_count, MPI_Datatype input_type, void *output,
                int count, MPI_Datatype type, int root, MPI_Comm comm);
int MPI_Iscatter(const void *input, int input_count, MPI_Datatype input_type, void *output,
                 int count, MPI_Datatype type, int root, MPI_Comm comm, MPI_Request *request);
int MPI_Scatterv(const void *input, const int input_counts[], const int input_displacements[],
                 MPI_Datatype input_type, void *output, int count, MPI_Datatype type, int root,
                 MPI_Comm comm);
int MPI_Iscatterv(const void *input, const int input_counts[], const int input_displacements[],
                  MPI_Datatype input_type, void *output, int count, MPI_Datatype type, int root,
                  MPI_Comm comm, MPI_Request *request);
int MPI_Allgather(const void *input, int input_count, MPI_Datatype input_type, void *output,
                  int count, MPI_Datatype type, MPI_Comm comm);
int MPI_Iallgather(const void *input, int input_count, MPI_Datatype input_type, void *output,
                   int count, MPI_Datatype type, MPI_Comm comm, MPI_Request *request);
int MPI_Allgatherv(const void *input, int input_count, MPI_Datatype input_type, void *output,
                   const int counts[], const int displacements[], MPI_Datatype type, MPI_Comm comm);
int MPI_Iallgatherv(const void *input, int input_count, MPI_Datatype input_type, void *output,
                    const int counts[], const int displacements[], MPI_Datatype type, MPI_Comm comm,
                    MPI_Request *request);
int MPI_Alltoall(const void *input, int input_count, MPI_Datatype input_type, void *output,
                 int count, MPI_Datatype type, MPI_Comm comm);
int MPI_Ialltoall(const void *input, int input_count, MPI_Datatype input_type, void *output,
                  int count, MPI_Datatype type, MPI_Comm comm, MPI_Request *request);
int MPI_Alltoallv(const void *input, const int input_counts[], const int input_displacements[],
                  MPI_Datatype input_type, void *output, const int counts[],
                  const int displacements[], MPI_Datatype type, MPI_Comm comm);
int MPI_Ialltoallv(const void *input, const int input_counts[], const int input_displacements[],
                   MPI_Datatype input_type, void *output, const int counts[],
                   const int displacements[], MPI_Datatype type, MPI_Comm comm,
                   MPI_Request *request);
int MPI_Alltoallw(const void *input, const int input_counts[], const int input_displacements[],
                  const MPI_Datatype input_types[], void *output, const int counts[],
                  const int displacements[], const MPI_Datatype types[], MPI_Comm comm);
int MPI_Ialltoallw(const void *input, const int input_counts[], const int input_displacements[],
                   const MPI_Datatype input_types[], void *output, const int counts[],
                   const int displacements[], const MPI_Datatype types[], MPI_Comm comm,
                   MPI_Request *request);
int MPI_Reduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm);
int MPI_Ireduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op op, int root,
                MPI_Comm comm, MPI_Request *request);
int MPI_Allreduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm);
int MPI_Iallreduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request);
int MPI_Reduce_scatter(const void *input, void *output, const int counts[], MPI_Datatype type,
                       MPI_Op op, MPI_Comm comm);
int MPI_Ireduce_scatter(const void *input, void *output, const int counts[], MPI_Datatype type,
                        MPI_Op op, MPI_Comm comm, MPI_Request *request);
int MPI_Reduce_scatter_block(const void *input, void *output, int count, MPI_Datatype type,
                             MPI_Op op, MPI_Comm comm);
int MPI_Ireduce_scatter_block(const void *input, void *output, int count, MPI_Datatype type,
                              MPI_Op op, MPI_Comm comm, MPI_Request *request);
int MPI_Scan(const void *input, void *output, int count, MPI_Datatype type, MPI_Op op,
             MPI_Comm comm);
int MPI_Iscan(const void *input, void *output, int count, MPI_Datatype type, MPI_Op op,
              MPI_Comm comm, MPI_Request *request);
int MPI_Exscan(const void *input, void *output, int count, MPI_Datatype type, MPI_Op op,
               MPI_Comm comm);
int MPI_Iexscan(const void *input, void *output, int count, MPI_Datatype type, MPI_Op op,
                MPI_Comm comm, MPI_Request *request);
int MPI_Reduce_local(const void *input, void *inout, int count, MPI_Datatype type, MPI_Op op);
int MPI_Op_create(MPI_User_function *function, int commutative, MPI_Op *op);
int MPI_Op_commutative(MPI_Op op, int *commutative);
int MPI_Op_free(MPI_Op *op);

/* Datatypes */
int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype *made);
int MPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype *made);
int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                            MPI_Datatype *made);
int MPI_Type_indexed(int count, const int lengths[], const int displacements[], MPI_Datatype old,
                     MPI_Datatype *made);
int MPI_Type_create_hindexed(int count, const int lengths[], const MPI_Aint displacements[],
                             MPI_Datatype old, MPI_Datatype *made);
int MPI_Type_create_indexed_block(int count, int length, const int displacements[],
                                  MPI_Datatype old, MPI_Datatype *made);
int MPI_Type_create_hindexed_block(int count, int length, const MPI_Aint displacements[],
                                   MPI_Datatype old, MPI_Datatype *made);
int MPI_Type_create_struct(int count, const int lengths[], const MPI_Aint displacements[],
                           const MPI_Datatype types[], MPI_Datatype *made);
int MPI_Type_create_subarray(int dimensions, const int sizes[], const int subsizes[],
                             const int starts[], int order, MPI_Datatype old, MPI_Datatype *made);
int MPI_Type_create_resized(MPI_Datatype old, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *made);
int MPI_Type_dup(MPI_Datatype old, MPI_Datatype *made);
int MPI_Type_commit(MPI_Datatype *type);
int MPI_Type_free(MPI_Datatype *type);
int MPI_Type_size(MPI_Datatype type, int *size);
int MPI_Type_size_x(MPI_Datatype type, MPI_Count *size);
int MPI_Type_get_extent(MPI_Datatype type, MPI_Aint *lb, MPI_Aint *extent);
int MPI_Type_get_extent_x(MPI_Datatype type, MPI_Count *lb, MPI_Count *extent);
int MPI_Type_get_true_extent(MPI_Datatype type, MPI_Aint *lb, MPI_Aint *extent);
int MPI_Type_get_true_extent_x(MPI_Datatype type, MPI_Count *lb, MPI_Count *extent);
int MPI_Type_get_envelope(MPI_Datatype type, int *integers, int *addresses, int *types,
                          int *combiner);
int MPI_Type_get_contents(MPI_Datatype type, int integer_room, int address_room, int type_room,
                          int integers[], MPI_Aint addresses[], MPI_Datatype types[]);
int MPI_Type_get_name(MPI_Datatype type, char *name, int *length);
int MPI_Type_set_name(MPI_Datatype type, const char *name);
int MPI_Get_address(const void *location, MPI_Aint *address);
MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint displacement);
MPI_Aint MPI_Aint_diff(MPI_Aint one, MPI_Aint other);
int MPI_Pack(const void *input, int count, MPI_Datatype type, void *packed, int room, int *position,
             MPI_Comm comm);
int MPI_Unpack(const void *packed, int bytes, int *position, void *output, int count,
               MPI_Datatype type, MPI_Comm comm);
int MPI_Pack_size(int count, MPI_Datatype type, MPI_Comm comm, int *bytes);

/* Groups */
int MPI_Group_size(MPI_Group group, int *size);
int MPI_Group_rank(MPI_Group group, int *rank);
int MPI_Group_translate_ranks(MPI_Group one, int count, const int ranks[], MPI_Group other,
                              int translated[]);
int MPI_Group_compare(MPI_Group one, MPI_Group other, int *result);
int MPI_Group_union(MPI_Group one, MPI_Group other, MPI_Group *made);
int MPI_Group_intersection(MPI_Group one, MPI_Group other, MPI_Group *made);
int MPI_Group_difference(MPI_Group one, MPI_Group other, MPI_Group *made);
int MPI_Group_incl(MPI_Group group, int count, const int ranks[], MPI_Group *made);
int MPI_Group_excl(MPI_Group group, int count, const int ranks[], MPI_Group *made);
int MPI_Group_range_incl(MPI_Group group, int count, int ranges[][3], MPI_Group *made);
int MPI_Group_range_excl(MPI_Group group, int count, int ranges[][3], MPI_Group *made);
int MPI_Group_free(MPI_Group *group);

/* Communicators and attributes */
int MPI_Comm_rank(MPI_Comm comm, int *rank);
int MPI_Comm_size(MPI_Comm comm, int *size);
int MPI_Comm_group(MPI_Comm comm, MPI_Group *group);
int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *made);
int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm *made);
int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *made);
int MPI_Comm_compare(MPI_Comm one, MPI_Comm other, int *result);
int MPI_Comm_free(MPI_Comm *comm);
int MPI_Comm_test_inter(MPI_Comm comm, int *flag);
int MPI_Comm_get_name(MPI_Comm comm, char *name, int *length);
int MPI_Comm_set_name(MPI_Comm comm, const char *name);
int MPI_Comm_create_keyval(MPI_Comm_copy_attr_function *on_copy,
                           MPI_Comm_delete_attr_function *on_delete, int *key, void *state);
int MPI_Comm_free_keyval(int *key);
int MPI_Comm_set_attr(MPI_Comm comm, int key, void *value);
int MPI_Comm_get_attr(MPI_Comm comm, int key, void *value, int *found);
int MPI_Comm_delete_attr(MPI_Comm comm, int key);

/* Cartesian topologies */
int MPI_Dims_create(int points, int dimensions, int sizes[]);
int MPI_Cart_create(MPI_Comm comm, int dimensions, const int sizes[], const int periodic[],
                    int reorder, MPI_Comm *made);
int MPI_Cart_sub(MPI_Comm comm, const int remains[], MPI_Comm *made);
int MPI_Cart_coords(MPI_Comm comm, int rank, int room, int coordinates[]);
int MPI_Cart_get(MPI_Comm comm, int room, int sizes[], int periodic[], int coordinates[]);
int MPI_Cart_map(MPI_Comm comm, int dimensions, const int sizes[], const int periodic[], int *rank);
int MPI_Cart_rank(MPI_Comm comm, const int coordinates[], int *rank);
int MPI_Cart_shift(MPI_Comm comm, int axis, int distance, int *from, int *to);
int MPI_Cartdim_get(MPI_Comm comm, int *dimensions);
int MPI_Topo_test(MPI_Comm comm, int *kind);

/* The names of MPI-1 */
#define MPI_Address MPI_Get_address
#define MPI_Type_hvector MPI_Type_create_hvector
#define MPI_Type_hindexed MPI_Type_create_hindexed
#define MPI_Type_struct MPI_Type_create_struct
#define MPI_Errhandler_create MPI_Comm_create_errhandler
#define MPI_Errhandler_set MPI_Comm_set_errhandler
#define MPI_Errhandler_get MPI_Comm_get_errhandler
#define MPI_Keyval_create MPI_Comm_create_keyval
#define MPI_Keyval_free MPI_Comm_free_keyval
#define MPI_Attr_put MPI_Comm_set_attr
#define MPI_Attr_get MPI_Comm_get_attr
#define MPI_Attr_delete MPI_Comm_delete_attr
#define MPI_DUP_FN MPI_COMM_DUP_FN
#define MPI_NULL_COPY_FN MPI_COMM_NULL_COPY_FN
#define MPI_NULL_DELETE_FN MPI_COMM_NULL_DELETE_FN

#endif
