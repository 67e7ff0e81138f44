/* The members of libgridspan's `native` in the module, for an X macro. */
#define SOLO(name) GS_NATIVE(name, solo_##name)

// clang-format off
SOLO(Init_thread) SOLO(Get_library_version) SOLO(Query_thread)
SOLO(Add_error_class) SOLO(Add_error_code) SOLO(Add_error_string) SOLO(Error_class)
SOLO(Error_string) SOLO(Comm_create_errhandler) SOLO(Comm_set_errhandler)
SOLO(Comm_get_errhandler) SOLO(Comm_call_errhandler) SOLO(Errhandler_free)

SOLO(Comm_dup) SOLO(Comm_split) SOLO(Comm_compare) SOLO(Comm_free) SOLO(Comm_group)
SOLO(Comm_test_inter) SOLO(Comm_get_attr)

SOLO(Group_size) SOLO(Group_rank) SOLO(Group_translate_ranks) SOLO(Group_compare) SOLO(Group_free)
SOLO(Group_incl) SOLO(Group_range_incl) SOLO(Group_union)
GS_NATIVE(Group_excl, solo_Group_incl)
GS_NATIVE(Group_range_excl, solo_Group_range_incl)
GS_NATIVE(Group_intersection, solo_Group_union)
GS_NATIVE(Group_difference, solo_Group_union)

SOLO(Send) SOLO(Isend) SOLO(Recv) SOLO(Irecv) SOLO(Sendrecv) SOLO(Ibarrier)
SOLO(Iprobe) SOLO(Improbe) SOLO(Mprobe) SOLO(Mrecv) SOLO(Imrecv)
SOLO(Buffer_attach) SOLO(Buffer_detach)
GS_NATIVE(Bsend, solo_Send)
GS_NATIVE(Issend, solo_Isend)

SOLO(Wait) SOLO(Test) SOLO(Testall) SOLO(Testany) SOLO(Testsome)
SOLO(Cancel) SOLO(Request_free) SOLO(Request_get_status) SOLO(Get_elements_x)
GS_NATIVE(Recv_init, solo_inactive_request)
GS_NATIVE(Status_set_elements_x, solo_set_packed_bytes)
GS_NATIVE(Status_set_cancelled, solo_set_cancelled)

SOLO(Type_contiguous) SOLO(Type_create_struct) SOLO(Type_commit) SOLO(Type_free)
SOLO(Type_get_extent_x) SOLO(Type_get_true_extent_x) SOLO(Type_get_envelope)
SOLO(Type_get_contents) SOLO(Pack) SOLO(Unpack)
SOLO(Allreduce) SOLO(Op_commutative) SOLO(Op_free)
/* libgridspan counts what travels, so a long has 8 bytes for it and is never dense. */
GS_NATIVE(Type_size_x, solo_packed_size)
GS_NATIVE(Reduce_local, solo_reduce)

/* These serve calls that mpi.h lacks, and communicators without a side table. */
GS_NATIVE(Cart_create, solo_unreachable)
GS_NATIVE(Comm_dup_with_info, solo_unreachable)
GS_NATIVE(Comm_remote_group, solo_unreachable)
GS_NATIVE(Comm_split_type, solo_unreachable)
GS_NATIVE(File_get_group, solo_unreachable)
GS_NATIVE(Win_call_errhandler, solo_unreachable)
GS_NATIVE(Win_get_group, solo_unreachable)
GS_NATIVE(Win_test, solo_unreachable)
// clang-format on

#undef SOLO
