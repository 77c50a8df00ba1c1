// Kernels whose barriers matter. In upstream's tests, few do.

func.func @reverse(%data: memref<3x32xf32>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c31 = arith.constant 31 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c3, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
             workgroup(%row: memref<32xf32, #gpu.address_space<workgroup>>) {
    %own = memref.load %data[%bx, %tx] : memref<3x32xf32>
    %mirror = arith.subi %c31, %tx : index
    memref.store %own, %row[%tx] : memref<32xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    %other = memref.load %row[%mirror] : memref<32xf32, #gpu.address_space<workgroup>>
    memref.store %other, %data[%bx, %tx] : memref<3x32xf32>
    gpu.terminator
  }
  return
}

func.func @tree_sum(%data: memref<2x16xi32>, %sums: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c16, %sy = %c1, %sz = %c1)
             workgroup(%part: memref<16xi32, #gpu.address_space<workgroup>>) {
    %own = memref.load %data[%bx, %tx] : memref<2x16xi32>
    memref.store %own, %part[%tx] : memref<16xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    scf.for %round = %c0 to %c4 step %c1 {
      %half = arith.shrui %c8, %round : index
      %active = arith.cmpi ult, %tx, %half : index
      scf.if %active {
        %partner = arith.addi %tx, %half : index
        %a = memref.load %part[%tx] : memref<16xi32, #gpu.address_space<workgroup>>
        %b = memref.load %part[%partner] : memref<16xi32, #gpu.address_space<workgroup>>
        %sum = arith.addi %a, %b : i32
        memref.store %sum, %part[%tx] : memref<16xi32, #gpu.address_space<workgroup>>
      }
      gpu.barrier
    }
    %first = arith.cmpi eq, %tx, %c0 : index
    scf.if %first {
      %total = memref.load %part[%c0] : memref<16xi32, #gpu.address_space<workgroup>>
      memref.store %total, %sums[%bx] : memref<2xi32>
    }
    gpu.terminator
  }
  return
}

func.func @staged_matmul(%a: memref<4x12xf32>, %b: memref<12x4xf32>, %c: memref<4x4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c12 = arith.constant 12 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c4, %sz = %c1)
             workgroup(%tile: memref<4x4xf32, #gpu.address_space<workgroup>>) {
    scf.for %start = %c0 to %c12 step %c4 {
      %row = arith.addi %start, %ty : index
      %staged = memref.load %b[%row, %tx] : memref<12x4xf32>
      memref.store %staged, %tile[%ty, %tx] : memref<4x4xf32, #gpu.address_space<workgroup>>
      gpu.barrier
      scf.for %k = %c0 to %c4 step %c1 {
        %column = arith.addi %start, %k : index
        %x = memref.load %a[%ty, %column] : memref<4x12xf32>
        %y = memref.load %tile[%k, %tx] : memref<4x4xf32, #gpu.address_space<workgroup>>
        %old = memref.load %c[%ty, %tx] : memref<4x4xf32>
        %term = arith.mulf %x, %y : f32
        %new = arith.addf %old, %term : f32
        memref.store %new, %c[%ty, %tx] : memref<4x4xf32>
      }
      gpu.barrier
    }
    gpu.terminator
  }
  return
}

func.func @running_maximum(%data: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    scf.for %round = %c0 to %c3 step %c1 {
      %distance = arith.shli %c1, %round : index
      %before = arith.subi %tx, %distance : index
      %from = arith.maxsi %before, %c0 : index
      %own = memref.load %data[%tx] : memref<8xf32>
      %other = memref.load %data[%from] : memref<8xf32>
      gpu.barrier
      %greater = arith.maximumf %own, %other : f32
      memref.store %greater, %data[%tx] : memref<8xf32>
      gpu.barrier
    }
    gpu.terminator
  }
  return
}
