/* The module kiln._core. */
#include "extension.h"

#define FAST(name)                                                                                           \
  { #name, AS_METHOD(name), METH_FASTCALL, NULL }

static PyMethodDef methods[] = {FAST(host_queue),
                                FAST(device_queue),
                                FAST(close_queue),
                                FAST(thread_count),
                                FAST(wait_for),
                                FAST(prepare),
                                FAST(first_failure),
                                FAST(keep_triangle),
                                FAST(run_formula),
                                {"compile_formula", compile_formula, METH_VARARGS, NULL},
                                {"analyse_pattern", analyse_pattern, METH_VARARGS, NULL},
                                {NULL, NULL, 0, NULL}};

PyMODINIT_FUNC PyInit__core(void) {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "kiln._core", .m_methods = methods};
  PyObject *module = PyModule_Create(&definition);
  if (module && (PyModule_AddStringConstant(module, "version", kiln_version()) != 0 ||
                 PyModule_AddStringConstant(module, "platform", kiln_platform()) != 0))
    Py_CLEAR(module);
  return module;
}
