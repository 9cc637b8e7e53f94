! What the generated test cannot know: the forms of arrays that are taken, and those that are refused. On the host.
program arrays
  use trials
  use, intrinsic :: ieee_exceptions
  implicit none
  integer, parameter :: n = 3, batch = 4
  real(c_double), parameter :: matrix(n, n) = reshape([1, 4, 2, 2, 1, 8, 6, 1, 1], [n, n])
  type(kiln_queue) :: q
  real(c_double) :: factors(n, n)
  integer(c_int32_t) :: pivots(n)
  integer(c_int) :: status

  call kiln_queue_host(q)
  call take_a_single_matrix()
  call take_columns_and_shared_matrices()
  call take_inputs_as_columns()
  call prefer_shared_inputs()
  call take_layouts()
  call take_sizes_for_each_member()
  call refuse_layouts()
  call take_grids_and_empty_batches()
  call leave_out_optional_matrices()
  call copy_no_section()
  call refuse_vectors()
  call refuse_matrices()
  call spring_no_trap()
  call kiln_queue_destroy(q)

contains

  subroutine take_a_single_matrix()
    integer(c_int32_t) :: info
    real(c_double) :: x(n)
    factors = matrix
    info = -1
    call kiln_getrf(q, factors, pivots, info)
    x = matmul(matrix, [1d0, 2d0, 3d0])
    call kiln_getrs(q, KILN_NOTRANS, factors, pivots, x)
    call expect(info == 0 .and. all(abs(x - [1, 2, 3]) < 1d-14), 'a single matrix is solved')
  end subroutine

  subroutine take_columns_and_shared_matrices()
    real(c_double) :: x(n, batch), b(n, batch), deep(n, 1, batch), ones(n, batch), a(n, n, batch)
    integer(c_int32_t) :: info(batch), ipiv(n, batch)
    integer :: i
    x = reshape([(i, i=1, n*batch)], shape(x))
    b = matmul(matrix, x)
    call kiln_getrs(q, KILN_NOTRANS, factors, pivots, b)
    call expect(all(abs(b - x) < 1d-13), 'rank 2 is a matrix outside a batch')

    deep(:, 1, :) = matmul(matrix, x)
    call kiln_getrs(q, KILN_NOTRANS, factors, pivots, deep)
    call expect(all(abs(deep(:, 1, :) - x) < 1d-13), 'an input of rank 2 is shared by a batch')

    do i = 1, batch
      a(:, :, i) = i*matrix
      b(:, i) = matmul(a(:, :, i), x(:, i))
    end do
    call kiln_getrf(q, a, ipiv, info)
    call kiln_getrs(q, KILN_NOTRANS, a, ipiv, b)
    call expect(all(abs(b - x) < 1d-13), 'an output of rank 2 has a column for each matrix')

    ones = 1
    b = x
    call kiln_gtsv(q, 0*ones(:, 1), 2*x, 0*ones, b, info)
    call expect(all(b == 0.5) .and. all(info == 0), 'an input that is one column has the batch as its second dimension')
  end subroutine

  subroutine take_inputs_as_columns()
    real(c_double) :: a(n, n, 5), x(n, 5), y(n, 5), deep(n, 1, n), dots(1, 1, 5)
    integer :: i
    x = reshape([(i, i=1, size(x))], shape(x))
    a = reshape([(i*matrix, i=1, 5)], shape(a))
    call kiln_gemm(q, KILN_NOTRANS, KILN_NOTRANS, 1d0, a, x, 0d0, y)
    call expect(all([(y(:, i) == matmul(a(:, :, i), x(:, i)), i=1, 5)]), 'gemm multiplies each matrix by its column')
    y = 0
    call kiln_gemm(q, KILN_TRANS, KILN_NOTRANS, 1d0, a(:, :, :n), x(:, 5:1:-2), 0d0, y(:, :n))
    call expect(all([(y(:, i) == matmul(x(:, 7 - 2*i), a(:, :, i)), i=1, n)]), 'columns may be a square section')
    call kiln_gemm(q, KILN_NOTRANS, KILN_NOTRANS, 1d0, matrix, x(:, :n), 0d0, deep)
    call expect(all(deep(:, 1, :) == matmul(matrix, x(:, :n))), 'one input is shared and another is columns')
    call kiln_gemm(q, KILN_TRANS, KILN_NOTRANS, 1d0, x, x, 0d0, dots)
    call expect(all(dots(1, 1, :) == sum(x*x, 1)), 'two inputs are columns')
    call kiln_gemm(q, KILN_NOTRANS, KILN_NOTRANS, 1d0, a, x(:, :4), 0d0, y, status)
    call expect(status == KILN_INVALID_ARGUMENT, 'too few columns are refused')
  end subroutine

  subroutine prefer_shared_inputs()
    real(c_double) :: c(n, n, n)
    call kiln_gemm(q, KILN_NOTRANS, KILN_TRANS, 1d0, matrix, matrix, 0d0, c)
    call expect(all(c == spread(matmul(matrix, transpose(matrix)), 3, n)), 'inputs that could be columns are shared')
    call kiln_gemm(q, KILN_NOTRANS, KILN_TRANS, 1d0, matrix, matrix, 0d0, c, la=kiln_colmajor(n, n, 1), &
                   lb=kiln_colmajor(n, n, 1))
    call expect(all(c(:, :, 2) == matmul(matrix(:, 2:2), transpose(matrix(:, 2:2)))), 'layouts make them columns')
  end subroutine

  subroutine take_layouts()
    integer, parameter :: room = batch + 2
    real(c_double) :: d(room, n), zeros(batch, n), b(room, n), a(batch, n, n), turned(n, n), x(n, batch), y(n, batch)
    integer(c_int32_t) :: info(batch), ipiv(n, batch)
    type(kiln_layout) :: columns
    integer :: i
    d = reshape([(i, i=1, size(d))], shape(d))
    zeros = 0
    b = 2*d
    columns = kiln_interleaved(batch, n, 1)
    call kiln_gtsv(q, zeros, d(:batch, :), zeros, b(:batch, :), info, ldl=columns, ld=columns, ldu=columns, lb=columns)
    call expect(all(b(:batch, :) == 2) .and. all(b(batch + 1:, :) == 2*d(batch + 1:, :)), &
                'the batch may come first, in a section of a padded array')

    a = spread(matrix, 1, batch)
    call kiln_getrf(q, a, ipiv, info, la=kiln_interleaved(batch, n, n))
    call expect(all(a == spread(factors, 1, batch)) .and. all(ipiv == spread(pivots, 2, batch)), 'matrices are interleaved')
    x = reshape([(i, i=1, size(x))], shape(x))
    y = matmul(matrix, x)
    call kiln_getrs(q, KILN_NOTRANS, a, ipiv, y, la=kiln_interleaved(batch, n, n))
    call expect(all(abs(y - x) < 1d-13), 'a layout gives the call its batch')

    turned = transpose(factors)
    y = matmul(matrix, x)
    call kiln_getrs(q, KILN_NOTRANS, turned, pivots, y, la=kiln_rowmajor(1, n, n), lb=kiln_colmajor(batch, n, 1))
    call expect(all(abs(y - x) < 1d-13), 'an input whose layout has one matrix is shared')
    block
      real(c_double) :: packs(2, n, n, batch/2), padded(3, n, n, batch/2)
      call kiln_lacpy(q, spread(matrix, 3, batch), packs, lb=kiln_packed(batch, n, n, 2))
      call expect(all(packs == spread(spread(matrix, 1, 2), 4, batch/2)), 'matrices are packed')
      padded(:2, :, :, :) = packs
      call kiln_getrf(q, padded(:2, :, :, :), ipiv, info, la=kiln_packed(batch, n, n, 2))
      call expect(all(padded(:2, :, :, :) == spread(spread(factors, 1, 2), 4, batch/2)), 'a section is packed')
      call kiln_getrf(q, padded(::2, :, :, :), ipiv, info, status, la=kiln_packed(batch, n, n, 2))
      call expect_refusal(status, 'the lanes of its layout are not neighbours')
    end block
    call kiln_getrf(q, a(1:0, :, :), ipiv(:, 1:0), info(1:0), status, la=kiln_interleaved(0, n, n))
    call expect(status == KILN_OK, 'a layout may be empty')
  end subroutine

  subroutine take_sizes_for_each_member()
    integer(c_int32_t), target :: orders(batch) = [n, KILN_SKIP, 1, n], ipiv(n, batch), info(batch)
    integer(c_int64_t), target :: starts(batch) = [0, 0, n*n, n*n + 1]
    real(c_double), target :: a(n, n, batch), blocks(2*n*n + 1)
    type(kiln_layout) :: la
    a = spread(matrix, 3, batch)
    info = -1
    la = kiln_colmajor(batch, n, n)
    la%member_rows = c_loc(orders)
    la%member_cols = c_loc(orders)
    call kiln_getrf(q, a, ipiv, info, la=la)
    call expect(all(info == [0, -1, 0, 0]) .and. all(a(:, :, 2:3) == spread(matrix, 3, 2)) .and. &
                all(a(:, :, ::3) == spread(factors, 3, 2)), 'members have their own sizes, or are skipped')

    blocks = [matrix, 0d0, matrix]
    la%offsets = c_loc(starts)
    la%col_stride = KILN_TIGHT
    call kiln_dgetrf(q, c_loc(blocks), la, c_loc(ipiv), c_loc(info))
    call expect(all(info == [0, -1, 1, 0]) .and. all(blocks == [factors, 0d0, factors]), 'blocks lie end to end')
  end subroutine

  subroutine refuse_layouts()
    real(c_double) :: a(batch, n, n)
    integer(c_int32_t) :: ipiv(n, batch), info(batch)
    integer(c_int64_t), target :: offsets(batch)
    a = 1
    offsets = 0
    call kiln_getrf(q, a(:, :, :2), ipiv, info, status, la=kiln_interleaved(batch, n, n))
    call expect_refusal(status, 'a has 24 elements, but its layout needs 36')
    call kiln_getrf(q, a, ipiv, info, status, la=kiln_layout(batch, n, n, 1, batch, batch*n + 1))
    call expect_refusal(status, 'a has 36 elements, but its layout needs 38')
    call kiln_getrf(q, a, ipiv, info, status, la=kiln_layout(batch, n, n, -1, batch, batch*n))
    call expect_refusal(status, 'a has a layout with a negative stride')
    call kiln_getrf(q, a, ipiv, info, status, la=kiln_layout(batch, n, n, huge(offsets), 1, n))
    call expect_refusal(status, 'overflows')
    call kiln_getrf(q, a, ipiv, info, status, la=kiln_colmajor(batch, -n, n))
    call expect_refusal(status, 'negative')
    call kiln_getrf(q, a, ipiv, info, status, la=kiln_layout(batch, n, n, 0, 1, n, c_loc(offsets)))
    call expect_refusal(status, 'a has a layout with offsets')
    call kiln_getrf(q, a(:3, :, :), ipiv(:2, 1), info(1), status, la=kiln_colmajor(1, 2, 2))
    call expect_refusal(status, 'a is a section in which the elements of its layout are not evenly spaced')
    call kiln_getrf(q, a(:3, :, :), ipiv(:2, 1), info(1), status, la=kiln_layout(1, 2, 2, 0, 1, 4))
    call expect_refusal(status, 'not evenly spaced')
    call expect(all(a == 1), 'a refused layout changes nothing')
  end subroutine

  subroutine take_grids_and_empty_batches()
    real(c_double) :: a(n, n, 3, 2)
    integer(c_int32_t) :: ipiv(n, 3, 2), info(3, 2)
    a = spread(spread(matrix, 3, 3), 4, 2)
    call kiln_getrf(q, a(:, :, 1:2, :), ipiv, info, status)
    call expect_refusal(status, 'a has matrices that are not evenly spaced')
    call kiln_getrf(q, a, ipiv, info)
    call expect(all(a == spread(spread(factors, 3, 3), 4, 2)) .and. all(ipiv(:, 3, 2) == pivots), 'a grid is a batch')
    call kiln_getrf(q, a(:, :, 1:0, 1), ipiv(:, 1:0, 1), info(1:0, 1), status)
    call expect(status == KILN_OK, 'an empty batch is taken')
    call kiln_getrs(q, KILN_NOTRANS, factors, pivots, a(:, :, 1:0, 1), status)
    call expect(status == KILN_OK, 'an empty batch shares a matrix')
  end subroutine

  subroutine leave_out_optional_matrices()
    real(c_double) :: a(n, n), s(n), alone(n), u(n, n), vt(n, n)
    integer(c_int32_t) :: info
    a = matrix
    call kiln_gesvd(q, a, s, u, vt, info)
    call expect(all(abs(matmul(u*spread(s, 1, n), vt) - matrix) < 1d-13), 'gesvd gives both factors')
    call kiln_gesvd(q, a, alone, info=info)
    call expect(all(abs(alone - s) < 1d-13), 'gesvd gives the values alone')
    vt = 0
    call kiln_gesvd(q, a, alone, vt=vt, info=info)
    call expect(all(abs(norm2(matmul(matrix, transpose(vt)), 1) - s) < 1d-13), 'gesvd gives one factor')
  end subroutine

  ! A recorded call runs after the Fortran call has returned, so it would miss a copy's moment.
  subroutine copy_no_section()
    type cell
      real(c_double) :: other, entry
    end type
    type block
      real(c_double) :: entries(n, n), other
    end type
    real(c_double), target :: a(2*n, n, batch), b(n, batch)
    type(cell), target :: cells(n, n)
    type(block), target :: one
    integer(c_int32_t), target :: ipiv(n, 4), info(4)
    type(kiln_group) :: group
    a = 0
    cells = cell(0, 0)
    one = block(0, 0)
    call kiln_group_begin(q, 'sections')
    call kiln_getrf(q, a(2*n:1:-2, :, batch:1:-2), ipiv(:, 1:2), info(1:2))
    call kiln_getrf(q, cells%entry, ipiv(:, 3), info(3))
    call kiln_getrf(q, one%entries, ipiv(:, 4), info(4))
    call kiln_getrs(q, KILN_NOTRANS, cells%entry, ipiv(:, 3), b(n:1:-1, 2))
    call kiln_group_end(q, group)
    a(2*n:1:-2, :, 2::2) = spread(matrix, 3, 2)
    cells%entry = matrix
    one%entries = matrix
    b(n:1:-1, 2) = matmul(matrix, [1d0, 2d0, 3d0])
    call kiln_group_launch(q, group)
    call expect(all(a(2*n:1:-2, :, 2::2) == spread(factors, 3, 2)) .and. count(a /= 0) == 2*count(factors /= 0), &
                'a strided and reversed section is not copied')
    call expect(all(cells%entry == factors) .and. all(cells%other == 0) .and. all(one%entries == factors), &
                'a component is not copied')
    call expect(all(abs(b(:, 2) - [3, 2, 1]) < 1d-14), 'a component that is only read is not copied')
    call kiln_group_destroy(group)
  end subroutine

  subroutine refuse_vectors()
    type outcome
      integer(c_int32_t) :: info, other
    end type
    real(c_double) :: a(n, n, batch), x(5)
    integer(c_int32_t) :: ipiv(n, batch), wide(2*n, batch), turned(batch, n), info(batch)
    type(outcome) :: outcomes(batch)
    a = spread(matrix, 3, batch)
    ipiv = -7
    info = -7
    call kiln_getrf(q, a, wide(::2, :), info, status)
    call expect_refusal(status, 'kiln_dgetrf: ipiv must be contiguous, but its dimension 1')
    call kiln_getrf(q, a, wide(:n, :), info, status)
    call expect_refusal(status, 'ipiv must be contiguous, but its dimension 2')
    call kiln_getrf(q, a, ipiv, info(batch:1:-1), status)
    call expect_refusal(status, 'info must be contiguous')
    call kiln_getrf(q, a, ipiv, outcomes%info, status)
    call expect_refusal(status, 'info must be contiguous, but its dimension 1 has a stride of 8 bytes')
    call kiln_getrf(q, a, ipiv(:, 2:), info, status)
    call expect_refusal(status, 'ipiv has 9 elements, but must have 12')
    call kiln_getrf(q, a, wide, info, status)
    call expect_refusal(status, 'ipiv has 24 elements, but must have 12')
    call kiln_getrf(q, a, ipiv, info(1), status)
    call expect_refusal(status, 'info has 1 elements, but must have 4')
    call kiln_getrf(q, a, turned, info, status)
    call expect_refusal(status, 'ipiv has a first extent of 4')
    call kiln_getrs(q, KILN_NOTRANS, factors, ipiv, a, status)
    call expect_refusal(status, 'ipiv has 12 elements, but must have 3')
    call kiln_uniform(q, 1, ipiv(:2, 1), 0, 5.0, 0d0, 1d0, x, status)
    call expect_refusal(status, 'n must be one integer')
    call expect(all(a == spread(matrix, 3, batch)) .and. all(ipiv == -7) .and. all(info == -7), 'a refusal changes nothing')
  end subroutine

  subroutine refuse_matrices()
    type cell
      complex(c_double_complex) :: entry
      real(c_double) :: other
    end type
    type(cell) :: cells(n, n)
    real(c_double) :: a(n, n, batch), b(n, n, 2)
    integer(c_int32_t) :: ipiv(n, batch), info
    real(c_double), pointer :: nothing(:, :) => null()
    a = 1
    ipiv = 1
    call kiln_getrf(q, cells%entry, ipiv(:, 1), info, status)
    call expect_refusal(status, 'kiln_zgetrf: a has a stride of 24 bytes in dimension 1')
    call kiln_getrf(q, a(1, 1, 1), ipiv(:, 1), info, status)
    call expect_refusal(status, 'a is a scalar')
    call kiln_getrf(q, nothing, ipiv(:, 1), info, status)
    call expect_refusal(status, 'a is neither allocated nor associated')
    call kiln_getrs(q, KILN_NOTRANS, a, ipiv, b, status)
    call expect_refusal(status, 'b has batch 2')
    call kiln_getrs(q, KILN_LOWER, a(:, :, :2), ipiv(:, :2), b, status)
    call expect_refusal(status, 'op is 101')
    call factor_assumed_size(a, ipiv)
    call expect_refusal(status, 'a has an assumed size')
  end subroutine

  subroutine factor_assumed_size(a, ipiv)
    real(c_double), intent(inout) :: a(n, n, *)
    integer(c_int32_t), intent(inout) :: ipiv(:, :)
    integer(c_int32_t) :: info(batch)
    call kiln_getrf(q, a, ipiv, info, status)
  end subroutine

  subroutine spring_no_trap()
    real(c_double) :: a(n, n), b(n)
    integer(c_int32_t) :: ipiv(n), info
    logical :: halting(3)
    a = 0
    b = 1
    call kiln_getrf(q, a, ipiv, info)
    call kiln_getrs(q, KILN_NOTRANS, a, ipiv, b)
    call expect(info == 1, 'a singular matrix springs no trap')
    call ieee_get_halting_mode(ieee_usual, halting)
    call expect(all(halting) .or. .not. ieee_support_halting(ieee_invalid), 'the traps are still on')
  end subroutine

end program
