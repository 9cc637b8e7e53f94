! Calls the manual's own operation from the module `mine`.
program main
  use kiln
  use mine
  implicit none
  type(kiln_queue) :: q
  double precision :: c(2, 2, 1) = reshape([4, 0, 0, 9], [2, 2, 1]), x(2, 1) = reshape([6, 12], [2, 1]), distance(1)
  integer :: info(1)
  call kiln_queue_host(q)
  call kiln_mahalanobis(q, c, x, distance, info)
  call kiln_queue_destroy(q)
  if (info(1) /= 0 .or. distance(1) /= 5) error stop 'the distance is wrong'
end program
