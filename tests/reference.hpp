// Values from outside the project. Orbits and flips are from heyoka 7.9.2 in quad precision, with
// equations that it derived from the Lagrangian.
#pragma once

#include <array>
#include <limits>
#include <numbers>

#include "dpchaos/drive.hpp"

namespace dpchaos::test {

inline constexpr double degree = std::numbers::pi / 180;
inline constexpr State swing{77 * degree, 135 * degree};
inline constexpr Pendulum unequal{.m1 = 1.3, .m2 = 0.7, .l1 = 1.1, .l2 = 0.6};
inline constexpr State unequal_start{1.2, -0.7, 0.9, -2.1};
inline constexpr Pendulum rods{.shape = Shape::rod, .g = 1};
inline constexpr Pendulum damped{.damping1 = 0.2, .damping2 = 0.05};

struct ReferenceOrbit {
  Pendulum pendulum;
  State start;
  double time;
  State end;
};

inline constexpr std::array<ReferenceOrbit, 7> reference_orbits{{
    {{}, swing, 1, {-0.42993474128194, -1.1810440052916, -4.6694629765037, -0.61325953644203}},
    {{}, swing, 5, {-0.10364413620137, 14.725934854629, 4.0762479232444, 5.1945999061365}},
    {{}, swing, 10, {-0.86533923918709, 24.8385485476, -0.3161254381308, 7.275713529014}},
    {unequal,
     unequal_start,
     1,
     {-0.97431523349609, 1.1163328212547, -2.0755085439307, -1.5316034482893}},
    {unequal,
     unequal_start,
     5,
     {0.75660539925233, 11.675721856124, -2.629901630902, 2.119190470847}},
    {rods, {2.5, 1}, 5, {-2.2239921151407, -5.2450757387739, -0.6444106621308, -1.9099584768908}},
    {damped, {2, 1}, 5, {-0.504319719081, -0.88832890843317, 3.8316208810923, 0.79615361823173}},
}};

struct DrivenOrbit {
  Pendulum pendulum;
  Drive drive;
  State start;
  State after_5_s;
};

inline constexpr std::array<DrivenOrbit, 3> driven_orbits{{
    {{},
     {.frequency = 7, .shake_y = 0.1},
     {1, -0.5},
     {0.6977421624632, 0.06518938543704, -0.3945372832807, -0.294607513054}},
    {{.damping1 = 0.1, .damping2 = 0.05},
     {.frequency = 2.5, .shake_x = 0.2},
     {},
     {-0.1977650325417, -0.4433646184812, 1.193035462104, 1.946521039304}},
    {{.m1 = 1.3, .m2 = 0.7, .l1 = 1.1, .l2 = 0.6, .damping1 = 0.2},
     {.frequency = 3, .phase = 0.4, .torque1 = 4, .torque2 = -1.5},
     {0.3, 0.2, 1, -1},
     {0.8186368256388, 8.510871559467, -4.13902001035, 4.114523794573}},
}};

/// No flip within 25 s.
inline constexpr double never = std::numeric_limits<double>::infinity();

struct ReferenceFlip {
  Pendulum pendulum;
  State start;
  double either;
  double arm1;
};

inline constexpr std::array<ReferenceFlip, 7> reference_flips{{
    {{}, swing, 3.02182038691, never},
    {{}, {2, 2}, 4.82498551935, 22.41946300237},
    {{}, {2.5, -1}, 2.78244013565, never},
    {{}, {3, 0.5}, 1.82182695078, 1.82182695078},
    {rods, {2.5, 1}, 3.78787218082, never},
    {rods, {2.5, -1}, 4.75657420313, never},
    {rods, {1, 2.5}, never, never},
}};

/// The rig of Kaheman et al., arXiv:2205.06231, without its damping, and the periodic orbit of
/// arXiv:2209.10132.
inline constexpr Pendulum rig{.shape = Shape::rigid,
                              .m1 = 0.09384397479834065,
                              .m2 = 0.13759597049941155,
                              .l1 = 0.17271920381751893,
                              .g = 9.808580233621502,
                              .com1 = 0.10856521461039578,
                              .com2 = 0.11677901844565573,
                              .inertia1 = 4.3752942975691005e-4,
                              .inertia2 = 1.268829392577409e-3};
inline constexpr State rig_periodic_start{0, std::numbers::pi, 14.75091676562244, 8.84629055058124};
inline constexpr double rig_period = 0.944564257;

}  // namespace dpchaos::test
