! The part of module kiln that does not come from the .op files. Use kiln, not this module.
!
! Procedures that take arrays are interfaces to C: gfortran copies a derived type's component for a Fortran procedure,
! but not for those. An argument of type(*) that is no target is an integer, of 32 or 64 bits.
module kiln_core
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: kiln_queue, kiln_group, kiln_layout, kiln_colmajor, kiln_rowmajor, kiln_interleaved, kiln_packed
  public :: KILN_SKIP, KILN_TIGHT
  public :: kiln_queue_host, kiln_queue_device, kiln_queue_set, kiln_sync, kiln_queue_destroy, kiln_shutdown
  public :: kiln_malloc, kiln_free, kiln_copy, kiln_copy_bytes, kiln_random_key
  public :: kiln_group_begin, kiln_group_uses, kiln_group_end, kiln_group_launch, kiln_group_destroy
  public :: kiln_last_error, kiln_version, kiln_platform, kiln_lapack, kiln_queue_name, kiln_device_count
  public :: kiln_graph, kiln_graph_create, kiln_graph_tensor, kiln_graph_scalar, kiln_graph_parse, kiln_graph_destroy
  public :: kiln_fusion, kiln_fusion_compile, kiln_fusion_run, kiln_fusion_destroy
  public :: kiln_fusion_route_taken, kiln_fusion_note, KILN_F16, KILN_BF16
  public :: kiln_sparse_lu, kiln_sparse_lu_create, kiln_sparse_lu_size, kiln_sparse_lu_destroy
  public :: kiln_sparse_lu_factor, kiln_sparse_lu_solve, kiln_sparse_lu_factor_pointers, kiln_sparse_lu_solve_pointers
  public :: kiln_lstm_shape, kiln_lstm_weight_count, kiln_lstm_reserve_count
  public :: kiln_fortran_stop, kiln_fortran_malloc_array

  type, bind(c) :: kiln_queue
    type(c_ptr) :: handle = c_null_ptr ! C's kiln_queue *
  end type

  type, bind(c) :: kiln_group
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: kiln_sparse_lu
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! These two hold more than C's do: the arrays that their tensors were declared with.
  type, bind(c) :: kiln_graph
    type(c_ptr), private :: declared = c_null_ptr
  end type

  type, bind(c) :: kiln_fusion
    type(c_ptr), private :: compiled = c_null_ptr, note = c_null_ptr
  end type

  ! The dtypes that an array's type cannot tell.
  integer(c_int), parameter :: KILN_F16 = 9, KILN_BF16 = 10

  ! For a layout's member_rows or member_cols; and as a stride, with offsets.
  integer(c_int32_t), parameter :: KILN_SKIP = ibset(0_c_int32_t, 31)
  integer(c_int64_t), parameter :: KILN_TIGHT = ibset(0_c_int64_t, 63)

  type, bind(c) :: kiln_layout
    integer(c_int64_t) :: batch = 0, rows = 0, cols = 0, batch_stride = 0, row_stride = 0, col_stride = 0
    type(c_ptr) :: offsets = c_null_ptr
    integer(c_int64_t) :: lanes = 0
    type(c_ptr) :: member_rows = c_null_ptr, member_cols = c_null_ptr
  end type

  type, bind(c) :: kiln_lstm_shape
    integer(c_int64_t) :: batch, steps, inputs, hidden, layers = 1, directions = 1
    real(c_double) :: dropout = 0
  end type

  interface
    subroutine kiln_lstm_weight_count(shape, count, status) bind(c, name='kiln_fortran_lstm_weight_count')
      import
      type(kiln_lstm_shape), intent(in) :: shape
      integer(c_int64_t), intent(out) :: count
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_lstm_reserve_count(shape, count, status) bind(c, name='kiln_fortran_lstm_reserve_count')
      import
      type(kiln_lstm_shape), intent(in) :: shape
      integer(c_int64_t), intent(out) :: count
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_queue_host(q, threads, status) bind(c, name='kiln_fortran_queue_host')
      import
      type(kiln_queue), intent(out) :: q
      type(*), intent(in), optional :: threads(..)
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_queue_device(q, device, stream, status) bind(c, name='kiln_fortran_queue_device')
      import
      type(kiln_queue), intent(out) :: q
      type(*), intent(in) :: device(..)
      type(c_ptr), intent(in), optional :: stream
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_queue_set(q, key, value, status) bind(c, name='kiln_fortran_queue_set')
      import
      type(kiln_queue), intent(in) :: q
      integer(c_int), intent(in) :: key
      type(*), intent(in) :: value(..)
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_sync(q, status) bind(c, name='kiln_fortran_sync')
      import
      type(kiln_queue), intent(in) :: q
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_queue_destroy(q) bind(c, name='kiln_fortran_queue_destroy')
      import
      type(kiln_queue), intent(inout) :: q
    end subroutine

    subroutine kiln_shutdown() bind(c)
    end subroutine

    integer(c_int) function kiln_device_count() bind(c)
      import
    end function

    type(kiln_layout) function kiln_colmajor(batch, rows, cols) bind(c, name='kiln_fortran_colmajor')
      import
      type(*), intent(in) :: batch(..), rows(..), cols(..)
    end function

    type(kiln_layout) function kiln_rowmajor(batch, rows, cols) bind(c, name='kiln_fortran_rowmajor')
      import
      type(*), intent(in) :: batch(..), rows(..), cols(..)
    end function

    type(kiln_layout) function kiln_interleaved(batch, rows, cols) bind(c, name='kiln_fortran_interleaved')
      import
      type(*), intent(in) :: batch(..), rows(..), cols(..)
    end function

    type(kiln_layout) function kiln_packed(batch, rows, cols, lanes) bind(c, name='kiln_fortran_packed')
      import
      type(*), intent(in) :: batch(..), rows(..), cols(..), lanes(..)
    end function

    subroutine kiln_copy(q, to, from, status) bind(c, name='kiln_fortran_copy')
      import
      type(kiln_queue), intent(in) :: q
      type(*), intent(inout), target, asynchronous :: to(..)
      type(*), intent(in), target, asynchronous :: from(..)
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_copy_bytes(q, to, from, bytes, status) bind(c, name='kiln_fortran_copy_bytes')
      import
      type(kiln_queue), intent(in) :: q
      type(c_ptr), value :: to, from
      type(*), intent(in) :: bytes(..)
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_random_key(seed, key, status) bind(c, name='kiln_fortran_random_key')
      import
      type(*), intent(in) :: seed(..)
      integer(c_int32_t), intent(out) :: key(2)
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_group_begin(q, name, status) bind(c, name='kiln_fortran_group_begin')
      import
      type(kiln_queue), intent(in) :: q
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int), intent(out), optional :: status
    end subroutine

    ! Only a variable compiles as intent(inout). It is neither read nor written.
    subroutine kiln_group_uses(q, variable, status) bind(c, name='kiln_fortran_group_uses')
      import
      type(kiln_queue), intent(in) :: q
      type(*), intent(inout), target, asynchronous :: variable(..)
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_group_end(q, group, status) bind(c, name='kiln_fortran_group_end')
      import
      type(kiln_queue), intent(in) :: q
      type(kiln_group), intent(inout), optional :: group
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_group_launch(q, group, status) bind(c, name='kiln_fortran_group_launch')
      import
      type(kiln_queue), intent(in) :: q
      type(kiln_group), intent(in) :: group
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_group_destroy(group) bind(c, name='kiln_fortran_group_destroy')
      import
      type(kiln_group), intent(inout) :: group
    end subroutine
  end interface

  interface
    subroutine kiln_graph_create(graph, status) bind(c, name='kiln_fortran_graph_create')
      import
      type(kiln_graph), intent(inout) :: graph
      integer(c_int), intent(out), optional :: status
    end subroutine

    ! The array gives its type, shape and strides. It is neither read nor written.
    subroutine kiln_graph_tensor(graph, name, array, layout, dtype, status) bind(c, name='kiln_fortran_graph_tensor')
      import
      type(kiln_graph), intent(inout) :: graph
      character(kind=c_char, len=*), intent(in) :: name
      type(*), intent(in), target, asynchronous :: array(..)
      type(kiln_layout), intent(in), optional :: layout
      integer(c_int), intent(in), optional :: dtype
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_graph_scalar(graph, name, mold, status) bind(c, name='kiln_fortran_graph_scalar')
      import
      type(kiln_graph), intent(inout) :: graph
      character(kind=c_char, len=*), intent(in) :: name
      type(*), intent(in), target :: mold(..)
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_graph_parse(graph, text, status) bind(c, name='kiln_fortran_graph_parse')
      import
      type(kiln_graph), intent(inout) :: graph
      character(kind=c_char, len=*), intent(in) :: text
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_graph_destroy(graph) bind(c, name='kiln_fortran_graph_destroy')
      import
      type(kiln_graph), intent(inout) :: graph
    end subroutine

    subroutine kiln_fusion_compile(q, graph, fusion, status) bind(c, name='kiln_fortran_fusion_compile')
      import
      type(kiln_queue), intent(in) :: q
      type(kiln_graph), intent(in) :: graph
      type(kiln_fusion), intent(inout) :: fusion
      integer(c_int), intent(out), optional :: status
    end subroutine

    ! An argument for each of the graph's parameters. They have no intent, as any may be an input or an output.
    subroutine kiln_fusion_run(q, fusion, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, &
                               a17, a18, a19, a20, a21, a22, a23, a24, status) bind(c, name='kiln_fortran_fusion_run')
      import
      type(kiln_queue), intent(in) :: q
      type(kiln_fusion), intent(in) :: fusion
      type(*), target, asynchronous, optional :: a1(..), a2(..), a3(..), a4(..), a5(..), a6(..), a7(..), a8(..)
      type(*), target, asynchronous, optional :: a9(..), a10(..), a11(..), a12(..), a13(..), a14(..), a15(..), a16(..)
      type(*), target, asynchronous, optional :: a17(..), a18(..), a19(..), a20(..), a21(..), a22(..), a23(..), a24(..)
      integer(c_int), intent(out), optional :: status
    end subroutine

    integer(c_int) function kiln_fusion_route_taken(fusion) bind(c, name='kiln_fortran_fusion_route_taken')
      import
      type(kiln_fusion), intent(in) :: fusion
    end function

    subroutine kiln_fusion_destroy(fusion) bind(c, name='kiln_fortran_fusion_destroy')
      import
      type(kiln_fusion), intent(inout) :: fusion
    end subroutine
  end interface

  interface
    ! `mold` is any number or array of the values' type. Indices count from 0.
    subroutine kiln_sparse_lu_create(q, mold, columns, offsets, lu, status) bind(c, name='kiln_fortran_sparse_lu_create')
      import
      type(kiln_queue), intent(in) :: q
      type(*), intent(in), target :: mold(..), columns(..), offsets(..)
      type(kiln_sparse_lu), intent(inout) :: lu
      integer(c_int), intent(out), optional :: status
    end subroutine

    pure integer(c_int64_t) function kiln_sparse_lu_size(lu) bind(c, name='kiln_fortran_sparse_lu_size')
      import
      type(kiln_sparse_lu), intent(in) :: lu
    end function

    subroutine kiln_sparse_lu_factor(q, lu, values, factors, info, status, lv, lf) &
      bind(c, name='kiln_fortran_sparse_lu_factor')
      import
      type(kiln_queue), intent(in) :: q
      type(kiln_sparse_lu), intent(in) :: lu
      type(*), intent(in), target, asynchronous :: values(..)
      type(*), intent(inout), target, asynchronous :: factors(..), info(..)
      integer(c_int), intent(out), optional :: status
      type(kiln_layout), intent(in), optional :: lv, lf
    end subroutine

    subroutine kiln_sparse_lu_solve(q, lu, op, factors, b, status, lf, lb) bind(c, name='kiln_fortran_sparse_lu_solve')
      import
      type(kiln_queue), intent(in) :: q
      type(kiln_sparse_lu), intent(in) :: lu
      integer(c_int), intent(in) :: op
      type(*), intent(in), target, asynchronous :: factors(..)
      type(*), intent(inout), target, asynchronous :: b(..)
      integer(c_int), intent(out), optional :: status
      type(kiln_layout), intent(in), optional :: lf, lb
    end subroutine

    subroutine kiln_sparse_lu_factor_pointers(q, lu, values, lv, factors, lf, info, status) &
      bind(c, name='kiln_fortran_sparse_lu_factor_pointers')
      import
      type(kiln_queue), intent(in) :: q
      type(kiln_sparse_lu), intent(in) :: lu
      type(c_ptr), value :: values, factors, info
      type(kiln_layout), intent(in) :: lv, lf
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_sparse_lu_solve_pointers(q, lu, op, factors, lf, b, lb, status) &
      bind(c, name='kiln_fortran_sparse_lu_solve_pointers')
      import
      type(kiln_queue), intent(in) :: q
      type(kiln_sparse_lu), intent(in) :: lu
      integer(c_int), intent(in) :: op
      type(c_ptr), value :: factors, b
      type(kiln_layout), intent(in) :: lf, lb
      integer(c_int), intent(out), optional :: status
    end subroutine

    subroutine kiln_sparse_lu_destroy(lu) bind(c, name='kiln_fortran_sparse_lu_destroy')
      import
      type(kiln_sparse_lu), intent(inout) :: lu
    end subroutine
  end interface

  ! Module kiln adds the forms for pointers to arrays.
  interface kiln_malloc
    subroutine kiln_fortran_malloc_bytes(q, memory, bytes, status) bind(c)
      import
      type(kiln_queue), intent(in) :: q
      type(c_ptr), intent(out) :: memory
      type(*), intent(in) :: bytes(..)
      integer(c_int), intent(out), optional :: status
    end subroutine
  end interface

  interface kiln_free
    subroutine kiln_fortran_free_bytes(q, memory, status) bind(c)
      import
      type(kiln_queue), intent(in) :: q
      type(c_ptr), intent(inout) :: memory
      integer(c_int), intent(out), optional :: status
    end subroutine
  end interface

  interface
    type(c_ptr) function kiln_fortran_malloc_array(q, shape, rank, element_bits, extents, status) bind(c)
      import
      type(kiln_queue), intent(in) :: q
      type(*), intent(in) :: shape(..)
      integer(c_int), value :: rank, element_bits
      integer(c_int64_t), intent(out) :: extents(*)
      integer(c_int), intent(out), optional :: status
    end function

    type(c_ptr) function c_last_error() bind(c, name='kiln_last_error')
      import
    end function

    type(c_ptr) function c_version() bind(c, name='kiln_version')
      import
    end function

    type(c_ptr) function c_platform() bind(c, name='kiln_platform')
      import
    end function

    type(c_ptr) function c_lapack() bind(c, name='kiln_lapack')
      import
    end function

    type(c_ptr) function c_queue_name(q) bind(c, name='kiln_queue_name')
      import
      type(c_ptr), value :: q
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  ! A subroutine, as gfortran keeps the length of a function's result in a variable that threads share.
  recursive subroutine read_text(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: i
    call c_f_pointer(address, letters, [strlen(address)])
    allocate (character(size(letters)) :: text)
    do i = 1, size(letters)
      text(i:i) = letters(i)
    end do
  end subroutine

  recursive function kiln_last_error() result(text)
    character(:), allocatable :: text
    call read_text(c_last_error(), text)
  end function

  recursive function kiln_version() result(text)
    character(:), allocatable :: text
    call read_text(c_version(), text)
  end function

  recursive function kiln_platform() result(text)
    character(:), allocatable :: text
    call read_text(c_platform(), text)
  end function

  recursive function kiln_lapack() result(text)
    character(:), allocatable :: text
    call read_text(c_lapack(), text)
  end function

  recursive function kiln_queue_name(q) result(text)
    type(kiln_queue), intent(in) :: q
    character(:), allocatable :: text
    call read_text(c_queue_name(q%handle), text)
  end function

  recursive function kiln_fusion_note(fusion) result(text)
    type(kiln_fusion), intent(in) :: fusion
    character(:), allocatable :: text
    text = ''
    if (c_associated(fusion%note)) call read_text(fusion%note, text)
  end function

  ! For a call that fails without a status argument.
  recursive subroutine kiln_fortran_stop() bind(c)
    character(:), allocatable :: message
    call read_text(c_last_error(), message)
    error stop message
  end subroutine

end module
