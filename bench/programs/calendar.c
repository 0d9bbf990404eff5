// Turns timestamps into dates and back, and counts special days: divisions and remainders by constants.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

enum { ROUNDS = 4000000, DAY = 86400, DAYS_IN_ERA = 146097 };

// From 1 March of the year 0 to 1 January 1970.
enum { EPOCH = 719468 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef enum { MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY } Weekday;
typedef struct { int64_t year, month, day; } Date;

// Years are reckoned from March here, so that a leap day comes last.
static Date from_days(int64_t days) {
    int64_t era = (days + EPOCH) / DAYS_IN_ERA;
    int64_t of_era = (days + EPOCH) % DAYS_IN_ERA;
    int64_t year = (of_era - of_era / 1460 + of_era / 36524 - of_era / 146096) / 365;
    int64_t of_year = of_era - (365 * year + year / 4 - year / 100);
    int64_t month = (5 * of_year + 2) / 153;
    return (Date){era * 400 + year + (month >= 10), (month + 2) % 12 + 1, of_year - (153 * month + 2) / 5 + 1};
}

static int64_t to_days(Date date) {
    int64_t year = date.year - (date.month <= 2);
    int64_t of_year = (153 * ((date.month + 9) % 12) + 2) / 5 + date.day - 1;
    return 365 * year + year / 4 - year / 100 + year / 400 + of_year - EPOCH;
}

static Weekday weekday_of(Date date) { return (to_days(date) + 3) % 7; }

static bool is_leap(int64_t year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

static int64_t days_in_month(int64_t year, int64_t month) {
    switch (month) {
    case 2: return is_leap(year) ? 29 : 28;
    case 4: case 6: case 9: case 11: return 30;
    default: return 31;
    }
}

// A day that the later month lacks becomes its last.
static Date plus_months(Date date, int64_t count) {
    int64_t months = date.year * 12 + date.month - 1 + count;
    int64_t year = months / 12, month = months % 12 + 1;
    int64_t last = days_in_month(year, month);
    return (Date){year, month, last < date.day ? last : date.day};
}

int main(void) {
    Rng rng = {27};
    int64_t unlucky = 0, in_office = 0, waited = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        int64_t timestamp = below(&rng, 2000000000) * 7;
        Date date = from_days(timestamp / DAY);
        int64_t hour = timestamp % DAY / 3600;
        Weekday weekday = weekday_of(date);
        if (weekday == FRIDAY && date.day == 13) unlucky++;
        if (weekday != SATURDAY && weekday != SUNDAY && hour >= 9 && hour < 17) in_office++;
        waited += to_days(plus_months(date, below(&rng, 36))) - timestamp / DAY;
    }
    printf("%" PRId64 " unlucky\n%" PRId64 " in office hours\n%" PRId64 " days waited\n", unlucky, in_office, waited);
}
