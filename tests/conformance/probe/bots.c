/* Questions for the bot library. Each answer is a line: "@b", its kind, and its values. */

typedef struct { int contents, flags, presence, cluster; vec3 mins, maxs, centre; } AreaInfo;
typedef struct { vec3 origin; int area; vec3 mins, maxs; int entity, number, flags, kind; } Goal;
typedef struct { vec3 end; int area; vec3 velocity; int trace[9], presence, event, contents; float time; int steps; } Prediction;

#define STOCK_TRAVEL 0x11c0fbe
#define ROCKET_JUMPS 0x1000

#ifdef __wasm__
IMPORT void trap_Cvar_VariableStringBuffer(const char *name, char *out, int size);
IMPORT int trap_BotLibSetup(void);
IMPORT int trap_BotLibShutdown(void);
IMPORT int trap_BotLibVarSet(const char *name, const char *value);
IMPORT int trap_BotLibStartFrame(float time);
IMPORT int trap_BotLibLoadMap(const char *name);
IMPORT int trap_AAS_BBoxAreas(float *mins, float *maxs, int *out, int capacity);
IMPORT int trap_AAS_AreaInfo(int area, AreaInfo *out);
IMPORT int trap_AAS_PointAreaNum(float *point);
IMPORT int trap_AAS_TraceAreas(float *start, float *end, int *out, float *points, int capacity);
IMPORT int trap_AAS_AreaReachability(int area);
IMPORT int trap_AAS_AreaTravelTimeToGoalArea(int area, float *origin, int goal, int flags);
IMPORT int trap_AAS_PredictClientMovement(Prediction *out, int pass, float *origin, int presence, int onGround,
    float *velocity, float *command, int commandSteps, int steps, float step, int events, int area, int draw);
IMPORT int trap_BotGetLevelItemGoal(int previous, const char *name, Goal *out);
IMPORT int trap_BotReachabilityArea(float *origin, int client);
IMPORT int trap_AAS_PointReachabilityAreaIndex(float *point);
#else
#define trap_Cvar_VariableStringBuffer(a, b, c) engine(7, a, b, W(c))
#define trap_BotLibSetup() ((int)engine(200))
#define trap_BotLibShutdown() ((int)engine(201))
#define trap_BotLibVarSet(a, b) ((int)engine(202, a, b))
#define trap_BotLibStartFrame(a) ((int)engine(205, W(bits(a))))
#define trap_BotLibLoadMap(a) ((int)engine(206, a))
#define trap_AAS_BBoxAreas(a, b, c, d) ((int)engine(301, a, b, c, W(d)))
#define trap_AAS_AreaInfo(a, b) ((int)engine(302, W(a), b))
#define trap_AAS_PointAreaNum(a) ((int)engine(307, a))
#define trap_AAS_TraceAreas(a, b, c, d, e) ((int)engine(308, a, b, c, W(d), W(e)))
#define trap_AAS_AreaReachability(a) ((int)engine(315, W(a)))
#define trap_AAS_AreaTravelTimeToGoalArea(a, b, c, d) ((int)engine(316, W(a), b, W(c), W(d)))
#define trap_AAS_PredictClientMovement(a, b, c, d, e, f, g, h, i, j, k, l, m) \
    ((int)engine(318, a, W(b), c, W(d), W(e), f, g, W(h), W(i), W(bits(j)), W(k), W(l), W(m)))
#define trap_BotGetLevelItemGoal(a, b, c) ((int)engine(539, W(a), b, c))
#define trap_BotReachabilityArea(a, b) ((int)engine(553, a, W(b)))
#define trap_AAS_PointReachabilityAreaIndex(a) ((int)engine(577, a))
#endif

static int linkedAreas[65536], linkedCount;

/* A point within some units of the centre of an area that has links. Gives that area. */
static int nearAnArea(float *point, int reach)
{
    AreaInfo info;
    int area = linkedAreas[below(linkedCount)], k;
    trap_AAS_AreaInfo(area, &info);
    for (k = 0; k < 3; k++)
        point[k] = info.centre[k] + (float)between(-reach * UNIT, reach * UNIT) / UNIT;
    return area;
}

static int isPortal(int area)
{
    AreaInfo info;
    return area && trap_AAS_AreaInfo(area, &info) && info.cluster < 0;
}

static unsigned hashOf(const int *words, int count)
{
    unsigned hash = count;
    while (count-- > 0)
        hash = mix(hash, *words++);
    return hash;
}

static void askAboutAreas(void)
{
    AreaInfo info;
    vec3 a, b;
    int found[32], area = nearAnArea(a, 60), k;

    trap_AAS_AreaInfo(area, &info);
    say("@b info %x %d\n", hashOf((int *)&info, 13), trap_AAS_AreaReachability(area));
    say("@b point %d\n", trap_AAS_PointAreaNum(a));
    /* For a portal, ioq3ded reads outside its tables. */
    say("@b index %d\n", isPortal(trap_AAS_PointAreaNum(a)) ? 0 : trap_AAS_PointReachabilityAreaIndex(a));
    say("@b nearby %d\n", trap_BotReachabilityArea(a, 0));
    for (k = 0; k < 3; k++)
        b[k] = a[k] + (float)between(-300, 300);
    say("@b segment %x\n", hashOf(found, trap_AAS_TraceAreas(a, b, found, 0, COUNT(found))));
    for (k = 0; k < 3; k++)
        b[k] = a[k] + (float)between(0, 80);
    say("@b box %x\n", hashOf(found, trap_AAS_BBoxAreas(a, b, found, COUNT(found))));
}

static void askAboutRoutesTo(int goal, const char *kind)
{
    vec3 origin;
    int flags = STOCK_TRAVEL | below(2) * ROCKET_JUMPS, i, from;
    for (i = 0; i < 4; i++) {
        from = nearAnArea(origin, 0);
        say("@b %s %d\n", kind, trap_AAS_AreaTravelTimeToGoalArea(from, origin, goal, flags));
    }
}

static void askAboutEveryPortal(void)
{
    int i, round;
    for (i = 0; i < linkedCount; i++)
        for (round = 0; round < 4 && isPortal(linkedAreas[i]); round++)
            askAboutRoutesTo(linkedAreas[i], "route-to-portal");
}

static void askAboutAMove(void)
{
    Prediction result;
    vec3 origin, velocity, command;
    int events = below(2) * 0x3d, k;
    nearAnArea(origin, 0);
    for (k = 0; k < 3; k++) {
        velocity[k] = (float)between(-200, 200);
        command[k] = (float)between(-400, 400);
    }
    trap_AAS_PredictClientMovement(&result, -1, origin, 4, 0, velocity, command, 2, 8, 0.1f, events, 0, 0);
    say("@b move %d %d %d %d\n", result.event, (int)result.end[0], (int)result.end[1], (int)result.end[2]);
}

static void askAboutItems(void)
{
    static const char *names[] = { "Rocket Launcher", "Shotgun", "Railgun", "25 Health", "Armor Shard", "Red Flag" };
    Goal goal;
    unsigned hash;
    int i, number;
    for (i = 0; i < COUNT(names); i++) {
        for (hash = 0, number = -1; (number = trap_BotGetLevelItemGoal(number, names[i], &goal)) >= 0;)
            hash = mix(mix(hash, number), goal.area);
        say("@b items %x\n", hash);
    }
}

/* ioq3ded lets the library be set up only as a level starts. */
static void startBots(void)
{
    AreaInfo info;
    char text[64];
    int area, code;

    trap_Cvar_VariableStringBuffer("sv_mapChecksum", text, sizeof text);
    trap_BotLibVarSet("sv_mapChecksum", text);
    trap_BotLibSetup();
    trap_Cvar_VariableStringBuffer("mapname", text, sizeof text);
    code = trap_BotLibLoadMap(text);
    trap_BotLibStartFrame(1.0f);
    for (linkedCount = 0, area = 1; area < COUNT(linkedAreas) && trap_AAS_AreaInfo(area, &info); area++)
        if (trap_AAS_AreaReachability(area))
            linkedAreas[linkedCount++] = area;
    say("@b map %s %d %d\n", text, code, linkedCount);
}

static void botProbe(int rounds)
{
    vec3 point;
    reseed(1, linkedCount);
    askAboutItems();
    while (linkedCount && rounds-- > 0) {
        askAboutAreas();
        askAboutRoutesTo(nearAnArea(point, 0), "route");
        askAboutAMove();
    }
    askAboutEveryPortal();
    trap_BotLibShutdown();
}
