# The baseline gets the flags that its own comment asks for, and none of the project's.
add_executable(plain_odeint_flip plain_odeint_flip.cpp)
set_target_properties(plain_odeint_flip PROPERTIES COMPILE_OPTIONS "-O3;-march=native"
                      CXX_EXTENSIONS ON)
target_link_libraries(plain_odeint_flip PRIVATE Boost::headers OpenMP::OpenMP_CXX)
