// Every in-kernel and host call. The whole-batch calls are in batch.hpp.
#pragma once

#include <batched_linalg/adaptive_cross.hpp>
#include <batched_linalg/core/status.hpp>
#include <batched_linalg/householder_qr.hpp>
#include <batched_linalg/jacobi_evd.hpp>
#include <batched_linalg/jacobi_svd.hpp>
#include <batched_linalg/lq_decomposition.hpp>
#include <batched_linalg/matrix_cross.hpp>
#include <batched_linalg/matrix_utils.hpp>
#include <batched_linalg/maxvol.hpp>
#include <batched_linalg/qr_decomposition.hpp>
#include <batched_linalg/qr_solve.hpp>
#include <batched_linalg/rect_maxvol.hpp>
#include <batched_linalg/svd.hpp>
#include <batched_linalg/symmetric_evd.hpp>
#include <batched_linalg/triangular_solve.hpp>
