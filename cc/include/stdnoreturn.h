/* Functions that do not return (C17 7.23). */

#ifndef __MOTH_STDNORETURN_H
#define __MOTH_STDNORETURN_H

#define noreturn _Noreturn

#endif
