/* Trigonometry, exponentials and logarithms that give the same bits on every platform.
 *
 * C libraries differ in the last bit of these, which would make a run's hash differ. The ones here
 * use only operations that IEEE 754 defines exactly. They treat zeros, infinities and NaN as C's
 * do, and are within 0.6 of a unit in the last place, except for angles beyond 2^45. */
#ifndef WITS_BASE_ELEMENTARY_H
#define WITS_BASE_ELEMENTARY_H

#include "wits/base.h"

double wits_sin(double radians);
double wits_cos(double radians);
double wits_tan(double radians);
/* The cosine and the sine. It is quicker than asking for each, as floats need less care. */
wits_vector wits_at_angle(float radians);

double wits_asin(double sine);
double wits_acos(double cosine);
double wits_atan2(double y, double x);
/* The same for a finite vector, and likewise quicker. */
float wits_angle_of(wits_vector direction);

double wits_exp(double x);
double wits_log(double x);
double wits_log2(double x);
double wits_log10(double x);

#endif
