// A Vulkan driver for tests. It passes every call on to lavapipe, but says that it is a discrete
// GPU called NAME, and has the faults that these macros ask for:
//
//   MAX_SIDE=N      its textures are at most N pixels a side
//   MAX_BLOCK_MB=N  it has no room for a block of memory larger than this
//   LOST_AFTER=N    the device is lost after N waits
//   WONT_OPEN       it refuses to create a device
//   CRASHES, HANGS  so does any process that loads it
//
// The few declarations that it needs are written out, so that it builds without Vulkan's headers.

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_DEVICE_MEMORY = -2, INITIALIZATION_FAILED = -3, DEVICE_LOST = -4 };
enum { DISCRETE_GPU = 2 };

// The beginnings of VkPhysicalDeviceProperties, VkPhysicalDeviceProperties2 and
// VkMemoryAllocateInfo.
typedef struct {
    uint32_t versions_and_ids[4];
    uint32_t type;
    char name[256];
    uint8_t cache_uuid[16];
    _Alignas(uint64_t) uint32_t max_side_1d;
    uint32_t max_side_2d;
} Properties;
typedef struct { int type; void *next; Properties properties; } Properties2;
typedef struct { int type; void *next; uint64_t bytes; } Allocation;

typedef void *LookUp(void *handle, const char *name);

static LookUp *real_device_look_up;
static void (*real_properties)(void *, Properties *);
static void (*real_properties2)(void *, Properties2 *);
static int (*real_create_device)(void *, void *, void *, void *);
static int (*real_allocate)(void *, Allocation *, void *, void *);
static int (*real_wait)(void *, void *, uint64_t);

static void disguise(Properties *properties) {
    properties->type = DISCRETE_GPU;
    strcpy(properties->name, NAME);
#ifdef MAX_SIDE
    properties->max_side_2d = MAX_SIDE;
#endif
}

static void get_properties(void *adapter, Properties *out) {
    real_properties(adapter, out);
    disguise(out);
}

static void get_properties2(void *adapter, Properties2 *out) {
    real_properties2(adapter, out);
    disguise(&out->properties);
}

static int create_device(void *adapter, void *info, void *allocator, void *out) {
#ifdef WONT_OPEN
    return INITIALIZATION_FAILED;
#endif
    return real_create_device(adapter, info, allocator, out);
}

static int allocate(void *device, Allocation *info, void *allocator, void *out) {
#ifdef MAX_BLOCK_MB
    if (info->bytes >> 20 > MAX_BLOCK_MB) return OUT_OF_DEVICE_MEMORY;
#endif
    return real_allocate(device, info, allocator, out);
}

static int wait_for_semaphores(void *device, void *info, uint64_t timeout) {
    int outcome = real_wait(device, info, timeout);
#ifdef LOST_AFTER
    static atomic_int waits;
    if (++waits > LOST_AFTER) return DEVICE_LOST;
#endif
    return outcome;
}

static void *device_look_up(void *device, const char *name);

// Our function in place of lavapipe's, if we have one of that name.
static void *intercepted(const char *name, void *real) {
#define INTERCEPT(wanted, saved, ours) \
    if (real && !strcmp(name, wanted)) return saved = real, ours
    INTERCEPT("vkGetDeviceProcAddr", real_device_look_up, device_look_up);
    INTERCEPT("vkGetPhysicalDeviceProperties", real_properties, get_properties);
    INTERCEPT("vkGetPhysicalDeviceProperties2", real_properties2, get_properties2);
    INTERCEPT("vkGetPhysicalDeviceProperties2KHR", real_properties2, get_properties2);
    INTERCEPT("vkCreateDevice", real_create_device, create_device);
    INTERCEPT("vkAllocateMemory", real_allocate, allocate);
    INTERCEPT("vkWaitSemaphores", real_wait, wait_for_semaphores);
    INTERCEPT("vkWaitSemaphoresKHR", real_wait, wait_for_semaphores);
    return real;
}

static void *device_look_up(void *device, const char *name) {
    return intercepted(name, real_device_look_up(device, name));
}

static void *lavapipe(const char *symbol) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), symbol);
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
#ifdef CRASHES
    raise(SIGKILL);
#endif
#ifdef HANGS
    for (;;) pause();
#endif
    int (*negotiate)(uint32_t *) = lavapipe("vk_icdNegotiateLoaderICDInterfaceVersion");
    return negotiate(version);
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    LookUp *look_up = lavapipe("vk_icdGetInstanceProcAddr");
    return intercepted(name, look_up(instance, name));
}
