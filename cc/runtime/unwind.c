// The unwinder that a static glibc calls for backtrace, pthread_exit and pthread_cancel: the part of the Itanium C++
// ABI's "Base ABI" that C needs. It reads .eh_frame through its index (DWARF 4, section 6.4; Linux Standard Base,
// "Exception Frames"). Nothing here throws.
// _Unwind_Backtrace _Unwind_ForcedUnwind _Unwind_GetCFA _Unwind_GetIP _Unwind_Resume __gcc_personality_v0

typedef unsigned long Word;
typedef const unsigned char *Bytes;

// DWARF's numbers for registers.
enum { RAX = 0, RDX = 1, RSP = 7, RIP = 16, REGISTERS };

enum { NO_REASON = 0, FATAL = 2, END_OF_STACK = 5, INSTALL_CONTEXT = 7, CONTINUE_UNWINDING = 8 };
enum { CLEANUP_PHASE = 2, FORCED = 8, AT_END = 16 };

typedef struct Context Context;
typedef struct Exception Exception;
typedef int Personality(int version, int actions, Word class, Exception *, Context *);
typedef int Stop(int version, int actions, Word class, Exception *, Context *, void *argument);

struct Exception {
    Word class;
    void *destroy;
    Stop *stop;
    void *argument;
};

// How to find a value of the caller. The frame's address (the CFA) is the caller's stack pointer.
typedef struct {
    enum { SAME, UNDEFINED, AT_OFFSET, OFFSET, REGISTER, AT_EXPRESSION, EXPRESSION } kind;
    Word number, offset;
    Bytes expression;
} Rule;

typedef struct {
    Rule frame, registers[REGISTERS];
} Rules;

struct Context {
    Word registers[REGISTERS];
    int was_interrupted; // then RIP is the next instruction to run, not one after a call

    // What `describe` finds about the routine.
    Rules rules;
    Word start, pushed_arguments;
    Bytes landing_pads;
    Personality *personality;
    int is_signal_frame;
};

// Notes the registers as they are when it returns; and goes on with them, in another frame.
void __moth_capture_registers(Word *registers);
_Noreturn void __moth_install_registers(Word *registers);

__asm__(".text\n"
        ".globl __moth_capture_registers\n"
        "__moth_capture_registers:\n"
        "movq %rbx, 24(%rdi); movq %rbp, 48(%rdi)\n"
        "movq %r12, 96(%rdi); movq %r13, 104(%rdi); movq %r14, 112(%rdi); movq %r15, 120(%rdi)\n"
        "leaq 8(%rsp), %rax; movq %rax, 56(%rdi)\n"
        "movq (%rsp), %rax; movq %rax, 128(%rdi)\n"
        "ret\n"
        ".globl __moth_install_registers\n"
        "__moth_install_registers:\n"
        "movq (%rdi), %rax; movq 8(%rdi), %rdx; movq 24(%rdi), %rbx; movq 48(%rdi), %rbp\n"
        "movq 96(%rdi), %r12; movq 104(%rdi), %r13; movq 112(%rdi), %r14; movq 120(%rdi), %r15\n"
        "movq 128(%rdi), %rcx; movq 56(%rdi), %rsp\n"
        "jmp *%rcx\n");

static Word read_fixed(Bytes *next, int size, int is_signed) {
    Word value = 0;
    for (int index = 0; index < size; index++) value |= (Word) * (*next)++ << 8 * index;
    return is_signed ? (Word)((long)(value << (64 - 8 * size)) >> (64 - 8 * size)) : value;
}

static Word read_leb128(Bytes *next, int is_signed) {
    Word value = 0;
    int shift = 0, byte;
    do {
        byte = *(*next)++;
        value |= (Word)(byte & 0x7F) << shift;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 && shift < 64 ? value | ~0UL << shift : value;
}

enum { IS_SIGNED = 8, IS_RELATIVE = 0x10, IS_INDIRECT = 0x80, OMITTED = 0xFF };

static Word read_pointer(Bytes *next, int encoding) {
    Word place = (Word)*next;
    int form = encoding & 7, is_signed = encoding & IS_SIGNED;
    Word value = form == 1 ? read_leb128(next, is_signed) : read_fixed(next, form ? 1 << (form - 1) : 8, is_signed);
    if (value && encoding & IS_RELATIVE) value += place;
    return value && encoding & IS_INDIRECT ? *(Word *)value : value;
}

// Finding the FDE for an address.

enum { LOAD = 1, UNWIND_INDEX = 0x6474E550 };

typedef struct {
    unsigned kind, flags;
    Word offset, address, physical_address, file_size, memory_size, alignment;
} Segment;

typedef struct {
    Word base;
    const char *name;
    const Segment *segments;
    unsigned short count;
} Module;

typedef struct {
    Word address;
    Bytes record;
} Search;

int dl_iterate_phdr(int visit(Module *, Word size, void *), void *);

static int search_module(Module *module, Word size, void *argument) {
    Search *search = argument;
    Bytes index = 0;
    int holds_address = 0;
    (void)size;
    for (const Segment *segment = module->segments; segment < module->segments + module->count; segment++) {
        Word start = module->base + segment->address;
        if (segment->kind == LOAD && search->address - start < segment->memory_size) holds_address = 1;
        if (segment->kind == UNWIND_INDEX) index = (Bytes)start;
    }
    if (!holds_address || !index) return holds_address;
    Bytes next = index + 4;
    read_pointer(&next, index[1]);
    Word low = 0, high = read_pointer(&next, index[2]);
    const int(*pairs)[2] = (const int(*)[2])next;
    while (low < high) {
        Word middle = (low + high) / 2;
        if ((Word)index + pairs[middle][0] <= search->address) low = middle + 1;
        else high = middle;
    }
    if (low > 0) search->record = index + pairs[low - 1][1];
    return 1;
}

// Running the instructions of a CIE and an FDE.

enum { REMEMBERED = 4 };

typedef struct {
    Word location, target, code_unit, data_unit;
    int encoding, depth;
    Rules initial, remembered[REMEMBERED];
    Rule ignored; // for the registers that no caller expects to be kept
} Machine;

static Rule *rule_for(Context *context, Machine *machine, Word number) {
    return number < REGISTERS ? &context->rules.registers[number] : &machine->ignored;
}

static Bytes skip_block(Bytes *next) {
    Bytes block = *next;
    Word length = read_leb128(next, 0);
    *next += length;
    return block;
}

static void restore(Context *context, Machine *machine, Word number) {
    if (number < REGISTERS) context->rules.registers[number] = machine->initial.registers[number];
}

// The instructions whose first operand is a register.
static void set_rule(Context *context, Machine *machine, int operation, Bytes *next) {
    Word number = read_leb128(next, 0), unit = machine->data_unit;
    Rule *rule = rule_for(context, machine, number), *frame = &context->rules.frame;
    switch (operation) {
    case 0x05: *rule = (Rule){AT_OFFSET, .offset = read_leb128(next, 0) * unit}; break;
    case 0x06: restore(context, machine, number); break;
    case 0x07: rule->kind = UNDEFINED; break;
    case 0x08: rule->kind = SAME; break;
    case 0x09: *rule = (Rule){REGISTER, .number = read_leb128(next, 0)}; break;
    case 0x0C: *frame = (Rule){REGISTER, number, .offset = read_leb128(next, 0)}; break;
    case 0x0D: *frame = (Rule){REGISTER, number, .offset = frame->offset}; break;
    case 0x10: *rule = (Rule){AT_EXPRESSION, .expression = skip_block(next)}; break;
    case 0x11: *rule = (Rule){AT_OFFSET, .offset = read_leb128(next, 1) * unit}; break;
    case 0x12: *frame = (Rule){REGISTER, number, .offset = read_leb128(next, 1) * unit}; break;
    case 0x14: *rule = (Rule){OFFSET, .offset = read_leb128(next, 0) * unit}; break;
    case 0x15: *rule = (Rule){OFFSET, .offset = read_leb128(next, 1) * unit}; break;
    case 0x16: *rule = (Rule){EXPRESSION, .expression = skip_block(next)}; break;
    }
}

// Says whether all instructions up to the target were understood.
static int run(Context *context, Machine *machine, Bytes next, Bytes end) {
    Rules *rules = &context->rules;
    while (next < end && machine->location <= machine->target) {
        int operation = *next++, operand = operation & 0x3F;
        switch (operation >= 0x40 ? operation & 0xC0 : operation) {
        case 0x40: machine->location += operand * machine->code_unit; break;
        case 0x80:
            *rule_for(context, machine, operand) =
                (Rule){AT_OFFSET, .offset = read_leb128(&next, 0) * machine->data_unit};
            break;
        case 0xC0: restore(context, machine, operand); break;
        case 0x00: break;
        case 0x01: machine->location = read_pointer(&next, machine->encoding); break;
        case 0x02 ... 0x04: machine->location += read_fixed(&next, 1 << (operation - 2), 0) * machine->code_unit; break;
        case 0x0A:
            if (machine->depth == REMEMBERED) return 0;
            machine->remembered[machine->depth++] = *rules;
            break;
        case 0x0B:
            if (machine->depth == 0) return 0;
            *rules = machine->remembered[--machine->depth];
            break;
        case 0x0E: rules->frame.offset = read_leb128(&next, 0); break;
        case 0x0F: rules->frame = (Rule){EXPRESSION, .expression = skip_block(&next)}; break;
        case 0x13: rules->frame.offset = read_leb128(&next, 1) * machine->data_unit; break;
        case 0x2E: context->pushed_arguments = read_leb128(&next, 0); break;
        case 0x05 ... 0x09:
        case 0x0C ... 0x0D:
        case 0x10 ... 0x12:
        case 0x14 ... 0x16: set_rule(context, machine, operation, &next); break;
        default: return 0;
        }
    }
    return 1;
}

static Bytes end_of(Bytes record) { return record + 4 + *(const unsigned *)record; }

static Word current_instruction(Context *context) { return context->registers[RIP] - !context->was_interrupted; }

// Finds what holds for the context's routine at its current instruction, and says whether that is known.
static int describe(Context *context) {
    Search search = {current_instruction(context), 0};
    if (context->registers[RIP]) dl_iterate_phdr(search_module, &search);
    if (!search.record) return 0;
    context->rules = (Rules){0};
    context->pushed_arguments = context->is_signal_frame = 0;
    context->personality = 0;
    context->landing_pads = 0;

    // The CIE: a version, letters that say which extensions it has, the two units, and the return address's column.
    Machine machine = {.target = search.address};
    Bytes common = search.record + 4 - *(const unsigned *)(search.record + 4), letters = common + 9, next = letters;
    while (*next++) continue;
    machine.code_unit = read_leb128(&next, 0);
    machine.data_unit = read_leb128(&next, 1);
    read_leb128(&next, 0);
    int has_extensions = *letters == 'z', pads_encoding = OMITTED;
    Bytes extension = has_extensions ? skip_block(&next) : 0;
    if (has_extensions) read_leb128(&extension, 0);
    for (; has_extensions && *letters; letters++) {
        if (*letters == 'R') machine.encoding = *extension++;
        if (*letters == 'L') pads_encoding = *extension++;
        if (*letters == 'S') context->is_signal_frame = 1;
        if (*letters != 'P') continue;
        int encoding = *extension++;
        context->personality = (Personality *)read_pointer(&extension, encoding);
    }
    if (!run(context, &machine, next, end_of(common))) return 0;
    machine.initial = context->rules;

    // The FDE: the routine's start and size.
    next = search.record + 8;
    machine.location = context->start = read_pointer(&next, machine.encoding);
    if (search.address - context->start >= read_pointer(&next, machine.encoding & 0x0F)) return 0;
    if (has_extensions) {
        extension = skip_block(&next);
        read_leb128(&extension, 0);
        if (pads_encoding != OMITTED) context->landing_pads = (Bytes)read_pointer(&extension, pads_encoding);
    }
    return run(context, &machine, next, end_of(search.record));
}

// Only what signal frames and realigned stacks use: a register plus an offset, a load, and an added constant.
static int evaluate(Context *context, Bytes next, Word *value) {
    Word length = read_leb128(&next, 0);
    for (Bytes end = next + length; next < end;) {
        int operation = *next++;
        if (operation >= 0x70 && operation < 0x70 + REGISTERS) {
            *value = context->registers[operation - 0x70] + read_leb128(&next, 1);
        } else if (operation == 0x06) {
            *value = *(Word *)*value;
        } else if (operation == 0x23) {
            *value += read_leb128(&next, 0);
        } else {
            return 0;
        }
    }
    return 1;
}

static int apply(Context *context, Rule *rule, Word frame, Word *value) {
    switch (rule->kind) {
    case SAME: break;
    case UNDEFINED: *value = 0; break;
    case AT_OFFSET: *value = *(Word *)(frame + rule->offset); break;
    case OFFSET: *value = frame + rule->offset; break;
    case REGISTER:
        if (rule->number >= REGISTERS) return 0;
        *value = context->registers[rule->number] + rule->offset;
        break;
    case AT_EXPRESSION:
    case EXPRESSION:
        *value = frame;
        if (!evaluate(context, rule->expression, value)) return 0;
        if (rule->kind == AT_EXPRESSION) *value = *(Word *)*value;
    }
    return 1;
}

// Moves a described context to its caller. Where there is none that is known, RIP becomes 0.
static void step(Context *context) {
    Word frame = 0, caller[REGISTERS];
    int is_known = apply(context, &context->rules.frame, 0, &frame);
    for (int number = 0; number < REGISTERS; number++) {
        caller[number] = number == RSP ? frame : context->registers[number];
        is_known = is_known && apply(context, &context->rules.registers[number], frame, &caller[number]);
    }
    for (int number = 0; number < REGISTERS; number++) context->registers[number] = caller[number];
    if (!is_known) context->registers[RIP] = 0;
    context->was_interrupted = context->is_signal_frame;
}

Word _Unwind_GetIP(Context *context) { return context->registers[RIP]; }

Word _Unwind_GetCFA(Context *context) { return context->registers[RSP]; }

int _Unwind_Backtrace(int visit(Context *, void *), void *argument) {
    Context context = {0};
    __moth_capture_registers(context.registers);
    while (describe(&context)) {
        step(&context);
        if (visit(&context, argument) != NO_REASON) return FATAL;
    }
    return END_OF_STACK;
}

// Shows each frame to the exception's `stop`, which jumps away at the last one, and runs the frames' cleanups. Each of
// those ends by calling `_Unwind_Resume`.
static int unwind(Exception *exception) {
    Context context = {0};
    __moth_capture_registers(context.registers);
    for (;; step(&context)) {
        int actions = FORCED | CLEANUP_PHASE | (describe(&context) ? 0 : AT_END);
        if (exception->stop(1, actions, exception->class, exception, &context, exception->argument)) return FATAL;
        if (actions & AT_END) return END_OF_STACK;
        if (!context.personality) continue;
        if (context.personality(1, actions, exception->class, exception, &context) != INSTALL_CONTEXT) continue;
        context.registers[RSP] += context.pushed_arguments;
        __moth_install_registers(context.registers);
    }
}

int _Unwind_ForcedUnwind(Exception *exception, Stop *stop, void *argument) {
    exception->stop = stop;
    exception->argument = argument;
    return unwind(exception);
}

void _Unwind_Resume(Exception *exception) {
    unwind(exception);
    __builtin_trap();
}

// For C that gcc compiled with -fexceptions. Its table gives ranges of calls, each with the cleanup to run.
int __gcc_personality_v0(int version, int actions, Word class, Exception *exception, Context *context) {
    Bytes next = context->landing_pads;
    (void)version, (void)class;
    if (!next || !(actions & CLEANUP_PHASE)) return CONTINUE_UNWINDING;
    int encoding = *next++;
    Word base = encoding == OMITTED ? context->start : read_pointer(&next, encoding);
    if (*next++ != OMITTED) read_leb128(&next, 0);
    encoding = *next++;
    Word length = read_leb128(&next, 0);
    for (Bytes end = next + length; next < end; read_leb128(&next, 0)) {
        Word start = read_pointer(&next, encoding);
        Word size = read_pointer(&next, encoding);
        Word pad = read_pointer(&next, encoding);
        if (!pad || current_instruction(context) - context->start - start >= size) continue;
        context->registers[RAX] = (Word)exception;
        context->registers[RDX] = 0;
        context->registers[RIP] = base + pad;
        return INSTALL_CONTEXT;
    }
    return CONTINUE_UNWINDING;
}
