# Each example checks its own answer, and takes the problem size at which it runs as a test.
function(add_example name test_size)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE BatchedLinalg::BatchedLinalg)
  if(BATCHED_LINALG_TESTS)
    add_test(NAME example_${name} COMMAND ${name} ${test_size})
  endif()
endfunction()

add_example(stencil_gradients 1000)
