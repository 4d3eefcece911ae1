# Shared by postBuild and start. numba keys its cache on the processor, and Binder builds and
# launches on different machines, so both name the same one. Binder grants one CPU.
export NUMBA_CPU_NAME=x86-64-v3 NUMBA_CPU_FEATURES=+avx2
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 NUMBA_NUM_THREADS=1 LOKY_MAX_CPU_COUNT=1
export OPENCV_FOR_THREADS_NUM=1
