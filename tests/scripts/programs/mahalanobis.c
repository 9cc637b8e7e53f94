/* Calls the manual's own operation from the library `mine`, directly and through the registry. */
#include <mine.h>

#include <stdio.h>

int main(void) {
  const double c[] = {4, 0, 0, 9}, x[] = {6, 12};
  const kiln_layout lc = kiln_colmajor(1, 2, 2), lx = kiln_colmajor(1, 2, 1);
  double direct, invoked;
  int32_t info;
  char descriptor[KILN_DESCRIPTOR_MAX];
  size_t length = sizeof descriptor;
  kiln_queue *q;
  if (kiln_queue_host(&q, 1) || kiln_mahalanobis(q, c, lc, x, lx, &direct, &info) ||
      kiln_dmahalanobis_descriptor(descriptor, &length, lc, lx) ||
      kiln_invoke(q, descriptor, length, (void *[]){(void *)c, (void *)x, &invoked, &info}, NULL, 0))
    return puts(kiln_last_error()), 1;
  kiln_queue_destroy(q);
  printf("%g %g\n", direct, invoked);
  for (const kiln_registration *const *each = kiln_registrations(); *each; each++)
    puts((*each)->name);
  return 0;
}
